import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, assert_accessible, press
from tests.faces import COLLINS, HOPPER
from tests.running import PASSWORD

pytestmark = pytest.mark.long
OWN, OTHER = "Ada Archer", "Ben Brook"


def test_a_teacher_cannot_reach_another_class(site, open_browser):
    office, yesterday = open_browser(), datetime.now(UTC).date() - timedelta(days=1)
    site.set_up(office)
    for name, group_name, photo in ((OWN, "Class 5a", COLLINS), (OTHER, "Class 5b", HOPPER)):
        person = site.enroll(name, photo)
        group = site.api("POST", "groups", json={"name": group_name}).json()["id"]
        site.api("POST", f"groups/{group}/members", json={"person": person, "since": "2025-01-01"})
        arrival = {"person": person, "direction": "in", "at": f"{yesterday}T00:00:00Z", "reason": "A test"}
        site.api("POST", "check-ins", json=arrival).raise_for_status()

    office.goto(f"{site.url}/settings/accounts")
    invitation = office.locator("form", has_text="Invite someone")
    invitation.locator("[name=username]").fill("teacher")
    invitation.get_by_label("Role").select_option(label="Operator")
    invitation.get_by_label("Class 5a").check()
    press(office, "Make an invitation link")
    expect(office.get_by_role("heading", name="Link for teacher")).to_be_visible()
    link = re.search(r"/[\w/-]+/fs_[\w-]+", office.content().replace(site.url, ""))[0]
    office.goto(f"{site.url}/settings/accounts")
    assert_accessible(office)
    office.get_by_role("link", name="Choose groups").click()
    expect(office.get_by_label("Class 5a")).to_be_checked()
    assert_accessible(office)

    teacher = office.context.browser.new_page(viewport=PHONE)
    teacher.goto(site.url + link)
    for field in teacher.locator("[type=password]").all():
        field.fill(PASSWORD)
    press(teacher, "Save and log in")
    teacher.wait_for_url("**/today")

    dates = f"?from={yesterday}&to={yesterday}"
    reports = ("", "/register", "/entries", "/month-end/period")
    for path in ("/people", "/leave", *(f"/timesheets{report}{dates}" for report in reports)):
        teacher.goto(site.url + path)
        expect(teacher.get_by_role("main")).to_contain_text(OWN)
        assert not re.search(f"{OTHER}|Class 5b", teacher.content()), path
    expect(teacher.get_by_role("button", name="Close the period")).to_have_count(0)
    assert_accessible(teacher)
    with teacher.expect_download() as download:
        press(teacher, "Download CSV")
    _header, only = download.value.path().read_text().splitlines()
    assert OWN in only

    teacher.goto(f"{site.url}/recognise")
    teacher.set_input_files("#photo", HOPPER)
    expect(teacher.get_by_role("main")).to_contain_text("Unknown")
    assert OTHER not in teacher.content()

    teacher.goto(f"{site.url}/people?q=Brook")
    assert OTHER not in teacher.content()
    for path in (f"/people/{person}", f"/people/{person}/excused-days", f"/timesheets/pay-rules/{group}"):
        assert office.goto(site.url + path).status == 200
        assert teacher.goto(site.url + path).status == 404
        assert not re.search(f"{OTHER}|Class 5b", teacher.content()), path
