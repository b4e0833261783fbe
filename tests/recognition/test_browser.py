import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible, film, press
from tests.faces import COLLINS, HOPPER

pytestmark = pytest.mark.long


def test_a_name_does_not_outstay_the_server_s_replies(site, open_browser, tmp_path):
    site.enroll("Grace Hopper", HOPPER)
    page = open_browser(camera=film(tmp_path / "still.mjpeg", [HOPPER]))
    site.set_up(page)
    page.goto(f"{site.url}/recognise")
    page.locator("#start").click()
    names = page.get_by_text("Grace Hopper")
    expect(names.first).to_be_visible()

    page.context.set_offline(True)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    assert names.count() == 0
    page.context.set_offline(False)
    expect(names.first).to_be_visible()

    page.evaluate("() => { window.fetch = () => new Promise(() => {}); }")  # no reply, and no error either
    expect(names).to_have_count(0)


def test_the_history_shows_its_person_filter_and_a_search_replaces_it(site, open_browser):
    grace = site.enroll("Grace Hopper", HOPPER)
    site.enroll("Eileen Collins", COLLINS)
    assert site.names_in(HOPPER) + site.names_in(COLLINS) == ["Grace Hopper", "Eileen Collins"]
    page = open_browser()
    site.set_up(page)
    listed = page.locator("tbody .portrait a")

    page.goto(f"{site.url}/history?person={grace}")
    expect(listed).to_have_text(["Grace Hopper"])
    assert_accessible(page)
    page.get_by_label("Only Grace Hopper").uncheck()
    press(page, "Filter")
    expect(listed).to_have_count(2)

    page.goto(f"{site.url}/history?person={grace}")
    page.get_by_label("Name or reference").fill("eileen")
    press(page, "Filter")
    expect(listed).to_have_text(["Eileen Collins"])
    expect(page.get_by_text("Grace Hopper")).to_have_count(0)
