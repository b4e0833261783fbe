"""A kiosk's own language, and the switch on its screen, in Chromium."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser import TABLET, press
from tests.devices.kiosks.screen import Puppet, expect_state, give_pin, hold, pair, type_pin
from tests.faces import head_pose, needs_shared

# The way that is asked for, and the way that its arrow points on the glass. A path runs from tail to tip.
ARROW = """() => {
  const stage = document.querySelector("#stage:is([data-state=left], [data-state=right])");
  if (!stage) return null;
  const way = stage.dataset.state, arrow = stage.querySelector(`path.${way}`);
  const x = (length) => arrow.getPointAtLength(length).matrixTransform(arrow.getScreenCTM()).x;
  return [way, x(1) < x(0) ? "left" : "right"];
}"""


@pytest.mark.long
@needs_shared
def test_an_arabic_kiosk_points_the_way_to_turn_and_a_visitor_switches_language(site, open_browser):
    person = site.enroll("Person 1", *(head_pose(1, 1, pan) for pan in (-45, 0, 45)))
    office = open_browser()
    site.set_up(office)
    came = datetime.now(UTC) - timedelta(minutes=61)
    site.api(
        "POST", "check-ins", json={"person": person, "direction": "in", "at": came.isoformat(), "reason": "-"}
    )
    number, pin = give_pin(office, site.url, person)
    office.goto(f"{site.url}/kiosks")
    office.get_by_label("Name").fill("Door")
    office.get_by_label("Language").select_option("ar")
    press(office, "Add and pair a tablet")
    tablet = open_browser(viewport=TABLET)
    camera = Puppet(tablet)
    pair(tablet, site.url, office.locator("#code").inner_text())
    expect(tablet.locator("html")).to_have_attribute("dir", "rtl")

    hold(tablet, "refused")
    camera.still(head_pose(1, 2))
    asked, shown = tablet.wait_for_function(ARROW).json_value()
    assert shown == asked
    expect_state(tablet, "refused")
    camera.leave()

    tablet.locator("#language").click()
    tablet.get_by_role("link", name="English").click()
    expect(tablet.locator("html")).to_have_attribute("dir", "ltr")
    hold(tablet, "out", "refused")
    tablet.locator("#use-pin").click()
    type_pin(tablet, number, pin)
    expect_state(tablet, "out", "Checked out at")
    expect(tablet.locator("#detail")).to_have_text(re.compile(r"1 h \d+ min today"))

    hold(tablet)
    expect(tablet.locator("html")).to_have_attribute("lang", "ar")  # for the next person
