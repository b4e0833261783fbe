"""The kiosk in Chromium, against `facesite serve`."""

import csv
import signal
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from core.serving.lan.addresses import own_name
from tests.browser import TABLET, assert_accessible, film
from tests.devices.kiosks.screen import Puppet, add_kiosk, expect_state, give_pin, hold, pair, type_pin
from tests.faces import COLLINS, head_pose, needs_shared
from tests.running import PASSWORD

FIRST_SERIES = (-45, -15, 0, 15, 45)
KNOWS_ONLY_UTC = """
const format = Date.prototype.toLocaleTimeString;
Date.prototype.toLocaleTimeString = function (language, style) {
  if (style.timeZone !== "UTC") throw new RangeError("Invalid time zone");
  return format.call(this, language, style);
};
"""


def open_tablet(open_browser, **options):
    tablet = open_browser(viewport=TABLET, **options)
    tablet.add_init_script("Element.prototype.requestFullscreen = async () => {}")  # it could not be resized
    return tablet


def entries(site):
    return [(entry["direction"], entry["how"]) for entry in site.api("GET", "check-ins").json()["results"]]


def correct(office, url, how, day, time):
    office.goto(f"{url}/timesheets/entries")
    office.locator("tr", has_text=f"{how} · Front door").get_by_role("link", name="Correct").click()
    form = office.locator("form", has_text="Save the correction")
    form.get_by_label("Date").fill(day)
    form.get_by_label("Time").fill(time)
    form.get_by_label("Reason").fill("The kiosk was set up later")
    form.get_by_role("button", name="Save the correction").click()
    expect(office.get_by_text("Saved 1 entry.")).to_be_visible()


@pytest.mark.long
@needs_shared
def test_pair_check_in_by_face_out_by_pin_correct_and_download(site, open_browser):
    person = site.enroll("Person <1>", *(head_pose(1, 1, pan) for pan in FIRST_SERIES))
    office, tablet = open_browser(), open_tablet(open_browser)
    site.set_up(office)
    office.goto(f"{site.url}/settings/attendance")
    office.fill("[name=repeat_minutes]", "0")
    office.get_by_role("button", name="Save").click()
    expect(office.get_by_text("Saved.")).to_be_visible()
    number, pin = give_pin(office, site.url, person)
    camera = Puppet(tablet)
    pair(tablet, site.url, add_kiosk(office, site.url))
    expect_state(tablet, "idle", "to check in or out")

    hold(tablet, "in")
    camera.turning_head(1)
    expect_state(tablet, "in", "Person <1>")
    camera.leave()
    hold(tablet, "out")
    type_pin(tablet, number, pin)
    expect_state(tablet, "out", "Checked out at")
    assert sorted(entries(site)) == [("in", "face"), ("out", "pin")]

    day = f"{datetime.now(UTC) - timedelta(days=2):%Y-%m-%d}"
    correct(office, site.url, "Face", day, "09:00")
    correct(office, site.url, "PIN", day, "17:30")
    office.goto(f"{site.url}/timesheets?from={day}&to={day}")
    with office.expect_download() as download:
        office.get_by_role("group", name="Download each day").get_by_role("link", name="CSV").click()
    [row] = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert (row["Name"], row["Date"], float(row["Hours"])) == ("Person <1>", day, 8.5)


@pytest.mark.long
def test_a_still_picture_fails_the_challenge(site, open_browser, tmp_path):
    site.enroll("Eileen Collins", COLLINS)
    page = open_tablet(open_browser, camera=film(tmp_path / "still.mjpeg", [COLLINS], size=(512, 512)))
    site.set_up(page)
    page.goto(f"{site.url}/kiosks")
    page.get_by_label("Name").fill("Desk")
    page.get_by_role("button", name="Add and open it here").click()
    expect(page.locator("#stage")).to_be_visible()
    hold(page, "refused")
    expect_state(page, "refused", "No turn was seen")
    assert "Eileen" not in page.content()
    assert entries(site) == []
    page.goto(f"{site.url}/people")
    assert "/login" in page.url


@pytest.mark.long
def test_the_clock_shows_the_sites_time_in_a_browser_that_lacks_its_zone(new_site, open_browser):
    zone = "Asia/Kathmandu"
    site, tablet = new_site(FACESITE_TIME_ZONE=zone).start(), open_tablet(open_browser, locale="en-GB")
    tablet.add_init_script(KNOWS_ONLY_UTC)
    Puppet(tablet)
    began = datetime.now(ZoneInfo(zone))
    pair(tablet, site.url, site.command("create_kiosk", "Gate").stdout.strip())
    expect(tablet.locator("#stage")).to_have_attribute("data-state", "idle")
    shown, minute = tablet.locator("#clock").inner_text(), timedelta(minutes=1)
    passed = (datetime.now(UTC) - began) // minute
    assert shown in (f"{began + minute * count:%H:%M}" for count in range(passed + 2))


@needs_shared
@pytest.mark.long
def test_it_carries_on_after_losing_the_server_the_network_and_the_camera(site, open_browser):
    for person in (1, 2):
        site.enroll(f"Person {person}", *(head_pose(person, 1, pan) for pan in FIRST_SERIES))
    tablet = open_tablet(open_browser)
    camera = Puppet(tablet)
    pair(tablet, site.url, site.command("create_kiosk", "Gate").stdout.strip())
    expect_state(tablet, "idle")

    site.stop(signal.SIGKILL)
    camera.turning_head(1)
    expect_state(tablet, "offline", "The server is away")
    assert_accessible(tablet)
    hold(tablet, "in", "out")
    site.start()
    expect_state(tablet, "in", "Person 1")
    camera.leave()
    tablet.get_by_role("button", name="I am leaving").click()
    expect_state(tablet, "out", "Person 1")

    hold(tablet, "out", "trouble")
    tablet.context.set_offline(True)
    tablet.get_by_role("button", name="Undo").click()
    expect_state(tablet, "trouble", "not confirmed")
    tablet.context.set_offline(False)
    hold(tablet, "in", "undone")
    expect_state(tablet, "idle", "Look here")

    camera.unplug()
    expect_state(tablet, "trouble", "The camera is not working")
    expect(tablet.get_by_role("button", name="Use a PIN")).to_be_visible()
    camera.plug_in()
    camera.turning_head(2)
    expect_state(tablet, "in", "Person 2")
    tablet.get_by_role("button", name="Undo").click()
    expect_state(tablet, "undone")
    hold(tablet)
    expect_state(tablet, "idle", "Tap to start")
    assert entries(site) == [("out", "face")]
    hold(tablet, "in")
    tablet.get_by_text("Tap to start").click()
    expect_state(tablet, "in", "Person 2")


@pytest.mark.long
def test_a_tablet_gets_the_camera_over_lan_https(new_site, open_browser, tmp_path):
    site, host = new_site().start("--lan", "--host", "127.0.0.1"), f"{own_name()}.local"
    url = f"https://{host}:{site.port}"
    page = open_tablet(
        open_browser,
        camera=film(tmp_path / "stranger.mjpeg", [COLLINS], size=(512, 512)),
        flags=[f"--host-resolver-rules=MAP {host} 127.0.0.1", "--no-proxy-server"],
        ignore_https_errors=True,  # as someone does who goes on past the warning
    )
    site.set_up(page)
    page.goto(f"http://{host}:{site.port}/trust")
    assert page.url == f"{url}/trust"
    page.get_by_text("iPad and iPhone").click()
    assert_accessible(page)
    page.goto(f"{url}/login")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_role("heading", name="Getting started")).to_be_visible()
    page.goto(f"{url}/address")
    assert_accessible(page)
    pair(page, url, add_kiosk(page, url))
    hold(page, "refused")
    expect_state(page, "refused", "Not recognised")  # so the server saw the camera's face
    cookies = {cookie["name"]: cookie["secure"] for cookie in page.context.cookies(url)}
    assert cookies == {"facesite_csrf": True, "facesite_kiosk": True}


@pytest.mark.long
def test_every_page_and_state_is_accessible_and_a_revoked_kiosk_stops(site, open_browser):
    person = site.enroll("Ada")
    office, tablet = open_browser(), open_tablet(open_browser)
    site.set_up(office)
    number, pin = give_pin(office, site.url, person)
    assert_accessible(office)
    code = add_kiosk(office, site.url)
    assert_accessible(office)
    Puppet(tablet)
    tablet.goto(f"{site.url}/kiosk")
    assert_accessible(tablet)
    pair(tablet, site.url, code)

    expect_state(tablet, "idle")
    hold(tablet, "idle")  # or the keypad would close while axe looks
    tablet.keyboard.type(f"{number}\n{pin[:-1]}{(int(pin[-1]) + 1) % 10}")  # a desk keypad, with no touch
    expect(tablet.get_by_role("alert")).to_have_text("The number or the PIN is wrong.")
    assert_accessible(tablet)
    tablet.keyboard.press("Escape")
    expect(tablet.locator("#keypad")).to_be_hidden()
    hold(tablet)

    for path in ("kiosks", "kiosks/1"):
        office.goto(f"{site.url}/{path}")
        assert_accessible(office)
    office.on("dialog", lambda dialog: dialog.accept())
    # The loop would move on sooner than axe can look, so the states are shown without it.
    still = tablet.context.new_page()
    still.route("**/kiosk/main.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    still.goto(f"{site.url}/kiosk")
    for state in ("idle", "left", "in", "out", "repeated", "refused"):
        still.evaluate(
            "async s => (await import('/static/js/kiosk/screen.js')).show(s, 'Ada', 'At 9', ['undo'])",
            state,
        )
        assert_accessible(still)
    still.close()
    office.get_by_role("button", name="Revoke").click()
    tablet.wait_for_url("**/kiosk/pair")
