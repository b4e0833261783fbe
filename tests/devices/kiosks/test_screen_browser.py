"""What the kiosk's screen does around a visit: stray taps, people who stay, and a camera with no picture."""

import pytest
from playwright.sync_api import expect

from tests.devices.kiosks.screen import Puppet, expect_state, give_pin, pair, type_pin
from tests.devices.kiosks.test_browser import open_tablet
from tests.faces import COLLINS
from tests.running import wait_for

pytestmark = pytest.mark.long

SCREENS = [(820, 1180), (600, 960), (360, 740), (1180, 820), (1280, 800), (740, 360)]
NOTE_STATES = """window.states = new Set();
setInterval(() => states.add(document.getElementById("stage")?.dataset.state), 20);"""
CAMERAS = {
    "unanswered": "() => new Promise(() => {})",
    "no frames": "async () => document.createElement('canvas').captureStream(0)",
}


def start(site, tablet):
    pair(tablet, site.url, site.command("create_kiosk", "Gate").stdout.strip())


def overlap(one, other):
    return all(
        one[at] < other[at] + other[size] and other[at] < one[at] + one[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def test_no_button_that_changes_an_entry_appears_where_the_keypad_was(site, open_browser):
    tablet = open_tablet(open_browser)
    tablet.route("**/kiosk/main.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    start(site, tablet)
    tablet.evaluate(
        """async () => {
          (await import('/static/js/kiosk/screen.js')).show('in', 'Ada', 'Checked in', ['undo', 'swap']);
          document.getElementById('swap').textContent = 'I am leaving';
          document.getElementById('keypad').show();
        }"""
    )
    for width, height in SCREENS:
        tablet.set_viewport_size({"width": width, "height": height})
        keys = [key.bounding_box() for key in tablet.locator(".keys button").all()]
        changes = [tablet.locator(name).bounding_box() for name in ("#undo", "#swap")]
        assert not any(overlap(key, change) for key in keys for change in changes), (width, height)
        assert all(change["y"] + change["height"] <= height for change in changes)


def test_someone_who_stays_after_their_result_is_not_told_that_they_failed(site, open_browser):
    office, tablet = open_browser(), open_tablet(open_browser)
    site.set_up(office)
    card = give_pin(office, site.url, site.enroll("Ada"))
    camera = Puppet(tablet)
    start(site, tablet)
    expect_state(tablet, "idle")
    tablet.evaluate(NOTE_STATES)
    tablet.get_by_role("button", name="Use a PIN").click()
    expect(tablet.locator("#keypad")).to_be_visible()
    camera.still(COLLINS)
    type_pin(tablet, *card)
    expect_state(tablet, "idle", "Tap to start")
    states = tablet.evaluate("[...states]")
    assert "in" in states and "refused" not in states


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_camera_that_gives_no_picture_is_shown_and_reported(site, open_browser, camera):
    office, tablet = open_browser(), open_tablet(open_browser)
    site.set_up(office)
    tablet.add_init_script(f"navigator.mediaDevices.getUserMedia = {CAMERAS[camera]}; {NOTE_STATES}")
    start(site, tablet)
    expect_state(tablet, "trouble", "The camera is not working")
    assert "idle" not in tablet.evaluate("[...states]")
    wait_for(lambda: "No camera" in office.request.get(f"{site.url}/kiosks").text())


@pytest.mark.parametrize("needs_a_touch", [False, True])
def test_an_upgrade_reloads_the_page_only_where_nobody_must_touch_it_afterwards(
    site, open_browser, needs_a_touch
):
    tablet, version = open_tablet(open_browser, permissions=["camera"], service_workers="block"), ["1"]
    Puppet(tablet)
    lock = (
        "Promise.reject(new DOMException('', 'NotAllowedError'))"
        if needs_a_touch
        else "({ released: false })"
    )
    tablet.add_init_script(f"navigator.wakeLock.request = async () => {lock}")
    tablet.route(
        "**/heartbeat", lambda route: route.fulfill(json=route.fetch().json() | {"version": version[0]})
    )
    start(site, tablet)
    expect_state(tablet, "idle")
    tablet.evaluate("window.old = true")
    version[0] = "2"
    tablet.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    if needs_a_touch:
        tablet.get_by_role("button", name="Load the new version").click()
    tablet.wait_for_function("() => !window.old")
    tablet.unroute_all(behavior="ignoreErrors")
