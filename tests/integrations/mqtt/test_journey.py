import pytest
from django.utils import timezone
from playwright.sync_api import expect

from tests.browser import assert_accessible, press
from tests.integrations.mqtt.mosquitto import BROKER_PASSWORD
from tests.running import wait_for


@pytest.mark.long
def test_a_running_site_publishes_over_tls(site, new_mosquitto, open_browser):
    mosquitto, page = new_mosquitto(), open_browser()
    person = site.enroll("Grace Hopper")
    site.set_up(page)
    page.goto(f"{site.url}/settings/mqtt")
    for name in ("host", "port", "authority", "username", "password"):
        page.fill(f"[name={name}]", str(mosquitto.tls_settings[name]))
    press(page, "Save and send a test")
    expect(page.get_by_text("took a test message")).to_be_visible()
    expect(page.get_by_text("Up to date")).to_be_visible()
    assert_accessible(page)
    press(page, "Save and send a test")  # with the stored password, and the browser's line endings
    expect(page.get_by_text("took a test message")).to_be_visible()

    entry = {"person": person, "direction": "in", "at": timezone.now().isoformat(), "reason": "test"}
    site.api("POST", "check-ins", json=entry).raise_for_status()
    assert wait_for(mosquitto.events, what="the event")[0]["type"] == "person.checked_in"
    assert mosquitto.retained()[f"facesite/person/{person}"]["present"] is True
    site.api("DELETE", f"people/{person}").raise_for_status()
    wait_for(lambda: not mosquitto.retained(), what="the erasure")
    assert "Traceback" not in site.console and BROKER_PASSWORD not in site.console
