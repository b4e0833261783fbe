"""Real cameras against a real site: added, watched, frozen, killed and resized."""

import re
import signal

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible, press
from tests.devices.cameras.servers import PASSWORD, USER, needs_servers, still_film
from tests.faces import COLLINS, HOPPER
from tests.running import wait_for

pytestmark = [pytest.mark.long, needs_servers]


def add_camera(page, site, name, address, job=None, password=""):
    page.goto(f"{site.url}/cameras")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Address").fill(address)
    if password:
        page.get_by_label("User name").fill(USER)
        page.get_by_label("Password").fill(password)
    if job:
        page.get_by_label(job).check()
    press(page, "Add the camera")
    page.wait_for_url(re.compile(r"/cameras/\d+"))


def states(page, *expected):
    expect(page.locator("#cameras .badge")).to_have_text(list(expected))


def picture_width(page, width):
    expect(page.locator("#stage img")).to_have_js_property("naturalWidth", width)


def test_cameras_are_added_watched_and_recover(site, open_browser, rtsp_server, mjpeg_server, tmp_path):
    def listed(path):
        return site.api("GET", path).json()["results"]

    stranger = still_film(tmp_path / "stranger.avi", COLLINS, codec="mjpeg")
    rtsp_server.start().play(grace := still_film(tmp_path / "grace.mp4", HOPPER))
    mjpeg_server.play(stranger)
    site.enroll("Grace Hopper", HOPPER)
    site.set_up(page := open_browser())
    add_camera(page, site, "Yard", mjpeg_server.url())
    yard = page.url
    add_camera(page, site, "Door", rtsp_server.url(), "Also check people in", PASSWORD)
    door = page.url

    expect(page.locator(".box.known")).to_have_text("Grace Hopper")
    picture_width(page, 640)
    assert_accessible(page)
    [check_in] = wait_for(lambda: listed("check-ins"))
    assert (check_in["how"], check_in["direction"], check_in["made_by"]) == ("camera", "in", "Door")

    page.goto(yard)
    expect(page.locator(".box")).to_have_text("Unknown")
    corner = page.locator("#stage").bounding_box()
    page.mouse.move(corner["x"] + 1, corner["y"] + corner["height"] * 0.6)
    page.mouse.down()
    page.mouse.move(corner["x"] + corner["width"] / 2, corner["y"] + corner["height"] + 20)
    page.mouse.up()
    press(page, "Save the area")
    expect(page.get_by_text("Saved.")).to_be_visible()
    expect(page.get_by_label("From the top")).to_have_value("60")
    picture_width(page, 640)
    expect(page.locator(".box")).to_have_count(0)

    page.goto(f"{site.url}/cameras")
    states(page, "Working", "Working")
    for server in (rtsp_server, mjpeg_server):
        server.process.send_signal(signal.SIGSTOP)
    states(page, "Down", "Down")
    assert_accessible(page)
    rtsp_server.process.send_signal(signal.SIGCONT)
    rtsp_server.play(grace)  # it may have given up on its sender meanwhile
    mjpeg_server.play(stranger)
    states(page, "Working", "Working")

    for server in (rtsp_server, mjpeg_server):
        server.close()
    states(page, "Down", "Down")
    rtsp_server.start().play(still_film(tmp_path / "larger.mp4", HOPPER, (800, 448)))
    mjpeg_server.play(still_film(tmp_path / "smaller.avi", COLLINS, (320, 240), "mjpeg"))
    for address, width in ((yard, 320), (door, 800)):
        page.goto(address)
        picture_width(page, width)
    expect(page.locator(".box.known")).to_have_text("Grace Hopper")

    # A decoder's crash takes only the cameras' own process, and another carries on.
    other = site.spawn(*site.program, "cameras", "Door")
    [ours] = [
        each for each in psutil.Process(site.server.pid).children() if "spawn_main" in str(each.cmdline())
    ]
    visits = len(listed("history?result=recognised"))
    ours.kill()
    wait_for(lambda: len(listed("history?result=recognised")) > visits, what="another process")
    other.terminate()
    assert other.wait(30) == 0

    assert len(listed("check-ins")) == 1
    seen = {(entry["source"], entry["source_name"], entry["result"]) for entry in listed("history")}
    assert seen == {("camera", "Door", "recognised"), ("camera", "Yard", "unknown")}
    assert "The camera Door is down." in site.console
    assert "s3cret" not in site.console and "Traceback" not in site.console
