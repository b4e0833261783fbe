import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, assert_accessible, film, press
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared

# Keeps every stream that the page opens, counts its tones, and can make the next request for a camera fail.
WATCH = """
    window.streams = [];
    window.tones = 0;
    const devices = navigator.mediaDevices, open = devices.getUserMedia.bind(devices);
    devices.getUserMedia = async (wish) => {
        if (window.failure) throw new DOMException("", window.failure);
        streams.push(await open(wish));
        return streams.at(-1);
    };
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { tones += 1; start.call(this, at); };
"""
CAMERA_IS_ON = "streams.some((stream) => stream.active)"


def open_desk(site, page, name):
    page.add_init_script(WATCH)
    site.set_up(page)
    page.goto(f"{site.url}/people/add")
    page.fill("[name=name]", name)
    press(page, "Save and enroll here")


@pytest.mark.long
@needs_shared
def test_a_person_enrolls_by_link_with_one_turn_of_the_head(site, open_browser, tmp_path):
    pans = [*range(0, 76, 15), *range(60, -76, -15), *range(-60, 0, 15)]
    page = open_browser(
        camera=film(tmp_path / "turn.mjpeg", [head_pose(1, 1, pan) for pan in pans], repeat=8)
    )
    open_desk(site, page, "Zoë")
    page.get_by_role("link", name="Cancel").click()
    press(page, "Make an enrollment link")
    assert_accessible(page)
    link = page.locator(".secret").inner_text()

    page.context.clear_cookies()
    page.set_viewport_size(PHONE)
    page.goto(link)
    page.reload()
    assert_accessible(page)
    assert page.evaluate("streams.length") == 0, "the camera waits for consent"
    press(page, "I agree, start the camera")
    expect(page.locator("#summary")).to_have_text("11 of 11 poses")
    assert page.evaluate("tones") >= 8
    assert not page.evaluate(CAMERA_IS_ON)
    assert_accessible(page)

    press(page, "Use these")
    expect(page.get_by_role("heading", name="You are enrolled, Zoë")).to_be_visible()
    expect(page.get_by_text("11 of 11 poses were saved")).to_be_visible()
    assert_accessible(page)
    assert site.names_in(head_pose(1, 2, 45)) == ["Zoë"]
    page.reload()
    assert "/withdraw/" in page.locator(".secret").inner_text()
    assert page.goto(link).status == 404


@pytest.mark.long
def test_camera_troubles_each_have_a_way_on_and_fewer_poses_will_do(site, open_browser, tmp_path):
    page = open_browser(camera=film(tmp_path / "still.mjpeg", [HOPPER], size=(480, 640)))
    open_desk(site, page, "Grace")
    problem = page.get_by_role("alert")
    button = "I agree, start the camera"
    for failure, words in {
        "NotAllowedError": "blocked",
        "NotFoundError": "No camera",
        "NotReadableError": "busy",
    }.items():
        page.evaluate("(name) => { window.failure = name; }", failure)
        press(page, button)
        expect(problem).to_contain_text(words)
        button = "Try the camera again"
    page.evaluate("window.failure = null")
    press(page, button)
    expect(page.locator("#count")).to_have_text("1 of 11 poses")
    assert_accessible(page)

    page.evaluate("streams.at(-1).getTracks()[0].dispatchEvent(new Event('ended'))")
    expect(problem).to_contain_text("disconnected")
    press(page, button)
    page.wait_for_function(f"() => {CAMERA_IS_ON} && document.querySelector('video').currentTime > 0")
    page.evaluate("streams.at(-1).getTracks()[0].stop()")  # no event and no more frames, as in a stall
    page.wait_for_function(f"() => {CAMERA_IS_ON}")

    press(page, "I can't turn further")
    press(page, "Retake")
    press(page, "I can't turn further")
    expect(page.locator("#summary")).to_have_text("1 of 11 poses")
    shape = "(image) => image.decode().then(() => image.naturalWidth / image.naturalHeight)"
    assert page.locator("#review img:visible").evaluate(shape) == 0.75
    press(page, "Use these")
    expect(page.get_by_text("1 of 11 poses were saved")).to_be_visible()
    expect(page.get_by_role("link", name="Add the next person")).to_be_visible()
    assert site.names_in(HOPPER) == ["Grace"]


@pytest.mark.long
def test_a_page_without_https_says_so_and_takes_photos(new_site, open_browser, tmp_path):
    site = new_site()
    site.env["FACESITE_URL"] = address = f"http://faces.test:{site.port}"
    site.start().url = address
    page = open_browser(flags=["--host-resolver-rules=MAP faces.test 127.0.0.1", "--no-proxy-server"])
    site.set_up(page)
    page.goto(f"{address}/people/add")
    page.fill("[name=name]", "Eileen")
    press(page, "Save and enroll here")
    press(page, "I agree, start the camera")
    expect(page.get_by_role("alert")).to_contain_text("HTTPS")

    press(page, "Upload photos")
    assert_accessible(page)
    page.set_input_files("#photos", __file__)
    press(page, "Use these photos")
    expect(page.get_by_role("alert")).to_contain_text("test_browser.py: The file is not an image")
    page.set_input_files("#photos", COLLINS)
    press(page, "Use these photos")
    expect(page.get_by_role("heading", name="You are enrolled")).to_be_visible()
