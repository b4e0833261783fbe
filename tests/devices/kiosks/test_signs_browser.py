"""The longer challenge, a refused phone and To review, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser import TABLET, assert_accessible
from tests.devices.kiosks.screen import Puppet, add_kiosk, expect_state, hold, pair
from tests.faces import ALL_MODELS_DIR, head_pose, needs_shared
from tests.vision.liveness.scenes import Phone, close_up, hall
from vision.images import encode_jpeg


@needs_shared
@pytest.mark.long
def test_a_phone_is_refused_its_owner_gets_in_by_three_turns_and_both_are_reviewed(
    new_site, open_browser, tmp_path
):
    site = new_site(FACESITE_MODELS_DIR=ALL_MODELS_DIR).start()
    site.enroll("Person 1", *(head_pose(1, 1, pan) for pan in (-45, -15, 0, 15, 45)))
    office, tablet = open_browser(), open_browser(viewport=TABLET)
    site.set_up(office)
    camera = Puppet(tablet)
    pair(tablet, site.url, add_kiosk(office, site.url))
    expect_state(tablet, "idle")

    hold(tablet, "refused")
    (phone := tmp_path / "phone.jpg").write_bytes(encode_jpeg(Phone().showing(close_up(1), hall())))
    camera.still(phone)
    expect_state(tablet, "refused", "This looks like a screen or a print")
    expect(tablet.get_by_role("button", name="Use a PIN")).to_be_visible()
    camera.turning_head(1)
    tablet.wait_for_function(
        "() => new Promise((drawn) => setTimeout(drawn, 300, true))"
    )  # the phone has left the stream
    hold(tablet, "in")
    expect_state(tablet, "searching", "more turn")
    expect_state(tablet, "in", "Person 1")

    office.get_by_role("link", name="To review").click()
    refused = office.locator("section", has_text="Looks like a screen or a print").last
    expect(refused.get_by_role("img")).to_have_js_property("naturalWidth", 960)
    assert_accessible(office)
    office.locator("section", has_text="Doubted").get_by_role("button", name="Void the entry").click()
    expect(office.get_by_text("The entry is voided.")).to_be_visible()
    assert site.api("GET", "check-ins").json()["results"] == []
