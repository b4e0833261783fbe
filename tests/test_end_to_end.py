"""The main job, as a newcomer does it: in Chromium, against `facesite serve` and its real worker."""

from playwright.sync_api import expect

from tests.browser import TABLET, assert_accessible, film, press
from tests.devices.kiosks.screen import Puppet, add_kiosk, expect_state, hold, pair
from tests.faces import HOPPER, PHOTOS, head_pose, needs_shared

NAME = "Zoë <b>Núñez</b>"
SWEEP = [*range(0, 76, 15), *range(60, -76, -15), *range(-60, 0, 15)]


@needs_shared
def test_set_up_enroll_be_recognised_check_in_and_read_the_history(site, open_browser, tmp_path):
    desk = open_browser(
        camera=film(tmp_path / "sweep.mjpeg", [head_pose(3, 1, pan) for pan in SWEEP], repeat=8)
    )
    site.set_up(desk)
    desk.get_by_role("link", name="Add a person").click()
    assert_accessible(desk)
    desk.get_by_label("Name").fill(NAME)
    press(desk, "Save and enroll here")
    press(desk, "I agree, start the camera")
    press(desk, "Use these")
    expect(desk.get_by_role("heading", name=f"You are enrolled, {NAME}")).to_be_visible()
    desk.goto(f"{site.url}/people")
    assert_accessible(desk)
    desk.get_by_role("link", name=NAME).click()
    expect(desk.get_by_role("heading", name="11 of 11 poses")).to_be_visible()
    assert_accessible(desk)

    return_visit = film(
        tmp_path / "return.mjpeg", [head_pose(3, 2, pan) for pan in (0, 15, 30, 45, 30, 15)], repeat=8
    )
    office = open_browser(camera=return_visit, storage_state=desk.context.storage_state())
    desk.close()
    office.goto(f"{site.url}/recognise")
    press(office, "Start the camera")
    expect(office.locator(".box.known")).to_contain_text(NAME)
    expect(office.locator("#faces .distance.within")).to_contain_text("0.")
    assert_accessible(office)
    for photo, words in ((HOPPER, "Unknown"), (PHOTOS / "refused" / "cut-off.jpg", "cut off")):
        office.locator("#photo").set_input_files(photo)
        expect(office.locator("main")).to_contain_text(words)
    assert office.evaluate("document.querySelector('video').srcObject") is None

    tablet = open_browser(viewport=TABLET)
    camera = Puppet(tablet)
    pair(tablet, site.url, add_kiosk(office, site.url))
    hold(tablet, "in")
    camera.turning_head(3)
    expect_state(tablet, "in", NAME)
    tablet.close()
    assert len(site.api("GET", "check-ins").json()["results"]) == 1

    office.goto(f"{site.url}/history?source=kiosk&result=recognised")
    expect(office.locator("tbody tr").first).to_contain_text(NAME)
    assert_accessible(office)
    office.goto(f"{site.url}/history?result=unknown")
    office.locator("tbody a").first.click()
    assert_accessible(office)
    for page in (
        "people/groups",
        "settings",
        "settings/method",
        "settings/backups",
        "settings/jobs",
        "nowhere",
    ):
        office.goto(f"{site.url}/{page}")
        assert_accessible(office)
