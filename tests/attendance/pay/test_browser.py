import csv

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.browser import assert_accessible, press

pytestmark = pytest.mark.long

# Last month, 45 people work from 08:00 to 17:00 on its first 20 days. The first forgets one check-out.
FILL = """
from datetime import time
from django.utils import timezone
from attendance import check_ins
from core.local_time import DAY, midnight, moment
from core.models import Site
from enrollment.people import memberships
from enrollment.people.models import Group, Person

zone = Site.load().zone
first = (timezone.localdate(timezone=zone).replace(day=1) - DAY).replace(day=1)
people = [Person.objects.create(name=f"Person {n:02}", reference=f"{n:03}") for n in range(1, 46)]
memberships.join([(person.pk, Group.named("Staff").pk) for person in people], midnight(first, zone))
for day in range(20):
    for direction, hour in (("in", 8), ("out", 17)):
        who = people[(day, direction) == (4, "out") :]
        check_ins.add_for_many(who, direction, moment(first + DAY * day, time(hour), zone), "a test", "tests")
print(first, first.strftime("%B %Y"))
"""


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path()


def test_a_manager_sets_rules_closes_a_month_for_45_people_and_exports_it(new_site, open_browser):
    site, page = new_site(FACESITE_TIME_ZONE="Europe/Berlin").start(), open_browser()
    site.set_up(page)
    first, month = site.command("shell", "-v0", "-c", f"exec({FILL!r}, {{}})").stdout.strip().split(" ", 1)

    def follow(name):
        page.get_by_role("main").get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_load_state()

    def payroll():
        page.get_by_label("Separator").select_option("Semicolon")
        page.get_by_label("Decimal mark").select_option(",")
        return downloaded(page, "Download CSV").read_text("utf-8-sig")

    page.goto(f"{site.url}/timesheets")
    follow("Pay rules")
    follow("Set rules")
    page.get_by_label("From", exact=True).fill(first)
    page.get_by_label("Unpaid break").fill("30")
    page.get_by_label("On a day of over").fill("6")
    page.get_by_label("hours a day").fill("8")
    press(page, "Save")
    expect(page.get_by_text("Overtime begins after 8 h a day.")).to_be_visible()
    assert_accessible(page)

    follow("Month end")
    follow(month)
    expect(page.get_by_text("1 day has entries to correct.")).to_be_visible()
    assert_accessible(page)
    period = page.url
    follow("Correct")
    follow("Complete")
    page.get_by_label("Time", exact=True).fill("17:00")
    page.get_by_label("Reason").fill("Forgot")
    press(page, "Save")
    expect(page.get_by_text("Nothing to correct")).to_be_visible()

    page.goto(period)
    press(page, "Close the period")
    expect(page.get_by_text("Closed by admin")).to_be_visible()
    rows = list(csv.DictReader((closed := payroll()).splitlines(), delimiter=";"))
    assert [(row["Paid hours"], row["Overtime hours"]) for row in rows] == [("170,00", "10,00")] * 45
    with downloaded(page, "Download xlsx").open("rb") as file:
        header, *cells = load_workbook(file).active.values
    assert [row[header.index("Paid hours")] for row in cells] == [170] * 45

    follow("170.00")
    follow("8.50")
    expect(page.get_by_role("row", name="Unpaid break")).to_contain_text("-30")
    assert_accessible(page)

    for direction, hour in (("in", "08"), ("out", "10")):
        late = {"person": 1, "direction": direction, "at": f"{first[:8]}25T{hour}:00:00Z", "reason": "Late"}
        site.api("POST", "check-ins", json=late).raise_for_status()
    page.goto(period)
    assert payroll() == closed
    follow("Late entries")
    expect(page.get_by_role("row", name="Person 01")).to_have_count(2)
    follow("Reopen")
    expect(page.get_by_role("row", name="Reopened")).to_contain_text("172.00")
    assert_accessible(page)
    press(page, "Reopen the period")
    expect(page.get_by_role("row", name="Person 01")).to_contain_text("172.00")
