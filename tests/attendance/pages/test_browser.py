import csv
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible

ZONE = "Europe/Berlin"


@pytest.mark.long
def test_an_operator_watches_the_day_repairs_an_outage_and_downloads_the_hours(new_site, open_browser):
    site, page = new_site(FACESITE_TIME_ZONE=ZONE).start(), open_browser()
    site.set_up(page)
    first, _ = (site.enroll(name, wait=False) for name in ("First <b>Person</b>", "李 Second"))

    page.goto(f"{site.url}/today")
    expect(page.get_by_role("heading", name="2 Not come")).to_be_visible()
    just_now = datetime.now(UTC).isoformat()
    site.api("POST", "check-ins", json={"person": first, "direction": "in", "at": just_now, "reason": "test"})
    expect(page.get_by_role("heading", name="1 In")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Add entries").click()
    page.wait_for_load_state()
    page.get_by_label("Everyone listed").check()
    page.get_by_label("Date").fill("2025-10-26")
    page.get_by_label("Time", exact=True).fill("02:30")
    page.get_by_label("Reason").fill("Power cut")
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_role("alert")).to_contain_text("occurs twice")
    assert_accessible(page)
    page.get_by_label("The first").check()
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_text("Saved 2 entries.")).to_be_visible()

    page.get_by_role("link", name="To correct").click()
    page.wait_for_load_state()
    page.get_by_label("Tick all").check()
    assert_accessible(page)
    page.get_by_role("button", name="Complete the ticked entries").click()
    page.get_by_label("Time", exact=True).fill("09:00")
    page.get_by_label("Reason").fill("End of the shift")
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Nothing to correct")).to_be_visible()

    dates = "from=2025-10-20&to=2025-10-26"
    page.goto(f"{site.url}/timesheets/entries?{dates}&person={first}")
    page.get_by_role("link", name="Correct", exact=True).first.click()
    page.get_by_label("Time", exact=True).fill("09:45")
    page.get_by_label("Reason").first.fill("Stayed to clean up")
    assert_accessible(page)
    page.get_by_role("button", name="Save the correction").click()
    expect(page.get_by_text("Voided by admin")).to_be_visible()
    assert_accessible(page)

    page.goto(f"{site.url}/timesheets?{dates}")
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("group", name="Download totals").get_by_role("link", name="CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert {row["Name"]: row["Hours"] for row in rows} == {"First <b>Person</b>": "8.25", "李 Second": "7.50"}

    for path, field, button in (
        ("timesheets/closed-dates", "First day", "Add"),
        (f"people/{first}/excused-days", "First day", "Add"),
    ):
        page.goto(f"{site.url}/{path}")
        page.get_by_label(field).fill("2025-10-21")
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text("2025-10-21")).to_be_visible()
        assert_accessible(page)
    for path in (f"timesheets?{dates}&person={first}", f"timesheets/register?{dates}", "settings/attendance"):
        page.goto(f"{site.url}/{path}")
        assert_accessible(page)
