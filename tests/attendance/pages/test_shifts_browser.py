"""A factory and a school, set up as their managers would, and a fire drill."""

from datetime import UTC, date, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, assert_accessible, press

pytestmark = pytest.mark.long
MONDAY = date(2025, 3, 3)


def follow(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_load_state()


def fill(page, values):
    for label, value in values.items():
        field = page.get_by_label(label, exact=True)
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(label=value)
        else:
            field.fill(str(value))


def save(page, button="Save"):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).first.click()


def add_member(page, site, name, group):
    page.goto(f"{site.url}/people/add")
    page.locator("[name=name]").fill(name)
    page.locator("[name=new_group]").fill(group)
    save(page, "Save only")
    follow(page, "People", "Groups")
    page.get_by_role("row", name=group).get_by_role("link", name="Members").click()
    page.get_by_label(name).check()
    fill(page, {"From": MONDAY})
    save(page, "Count as members from then")


def add_entry(page, site, name, direction, day, time):
    page.goto(f"{site.url}/timesheets/entries/add")
    page.get_by_label(name).check()
    fill(page, {"Direction": direction, "Date": day, "Time": time, "Reason": "On paper"})
    save(page, "Add")


def test_a_three_shift_factory_at_two_places(new_site, open_browser):
    site, page = new_site().start(), open_browser()
    site.set_up(page)
    follow(page, "Shifts", "Buildings and rooms")
    for name in ("Foundry", "Warehouse"):
        fill(page, {"Name": name})
        save(page)
    assert_accessible(page)
    follow(page, "Kiosks")
    fill(page, {"Name": "Gate", "Place": "Warehouse"})
    press(page, "Add and pair a tablet")
    page.wait_for_url("**/pair")
    follow(page, "Kiosks")
    expect(page.locator("#kiosks")).to_contain_text("Warehouse")
    crews = {"Red": "Ada", "Green": "Ben", "Blue": "Cem"}
    for crew, name in crews.items():
        add_member(page, site, name, crew)
    assert_accessible(page)

    # Each crew moves on to the next shift every week.
    turns = [("Early", "06:00", "14:00"), ("Late", "14:00", "22:00"), ("Night", "22:00", "06:00")]
    follow(page, "People", "Shifts", "Add a shift")
    for number, crew in enumerate(crews):
        for week in range(3):
            name, start, end = turns[(number + week) % 3]
            fill(page, {"Name": name, "Group": crew, "Start": start, "End": end, "Every how many weeks": 3})
            fill(
                page,
                {"First day": MONDAY + timedelta(weeks=week), "Place": "Foundry" if number else "Warehouse"},
            )
            save(page, "Save and add another")
    assert_accessible(page)

    add_entry(page, site, "Cem", "In", "2025-03-04", "00:30")
    add_entry(page, site, "Cem", "Out", "2025-03-04", "06:00")
    page.goto(f"{site.url}/timesheets/register?from=2025-03-01&to=2025-03-31")
    expect(page.get_by_role("row", name="Cem").get_by_role("link", name="Night: Late")).to_have_count(1)
    expect(page.get_by_role("row", name="Ada").get_by_role("link", name="Late: Absent")).to_have_count(6)
    expect(page.get_by_role("cell", name="4.8%")).to_be_in_viewport(ratio=0.9)
    assert_accessible(page)
    for path in ("today", "timesheets?from=2025-03-01&to=2025-03-31", "timesheets/closed-dates/holidays"):
        page.goto(f"{site.url}/{path}")
        assert_accessible(page)
    follow(page, "People")

    follow(page, "Shifts", "Later")
    assert_accessible(page)
    page.locator("section", has_text="Red").locator(".shift").first.click()
    fill(page, {"Who gives this shift away": "Ada", "Who takes it": "Ben"})
    assert_accessible(page)
    save(page, "Swap")
    expect(page.get_by_text("Swapped")).to_have_count(2)
    expect(page.get_by_role("heading", name="Ben")).to_be_visible()


def test_a_school_week_with_five_lessons_a_day(new_site, open_browser):
    site, page = new_site().start(), open_browser()
    site.set_up(page)
    add_member(page, site, "Ada", "7B")
    follow(page, "People", "Shifts", "Add a shift")
    fill(page, {"Group": "7B", "Start": "09:00", "First day": MONDAY})
    for hour, name in enumerate(("Maths", "English", "Art", "Music", "Sport"), 10):
        fill(page, {"Name": name, "End": f"{hour}:00"})
        save(page, "Save" if name == "Sport" else "Save and add another")
    expect(page.locator(".shift")).to_have_count(25)

    add_entry(page, site, "Ada", "In", MONDAY, "08:55")
    add_entry(page, site, "Ada", "Out", MONDAY, "11:00")
    page.goto(f"{site.url}/timesheets/register?from={MONDAY}&to={MONDAY}")
    expect(page.locator("tbody .mark")).to_have_text(["✓", "✓", "A", "A", "A"])
    assert_accessible(page)
    follow(page, "Art: Absent")
    page.get_by_label("Excused").check()
    fill(page, {"Reason": "Dentist"})
    assert_accessible(page)
    save(page)
    expect(page.locator("tbody .mark")).to_have_text(["✓", "✓", "E", "A", "A"])
    expect(page.get_by_role("cell", name="50.0%")).to_be_visible()


def test_two_wardens_share_a_roll_call_that_outlives_the_server(new_site, open_browser):
    site, first, second = new_site().start(), open_browser(viewport=PHONE), open_browser()
    site.set_up(first)
    second.context.add_cookies(first.context.cookies())
    for name in ("Ada <b>", "Ben", "Cem"):
        entry = {"direction": "in", "at": datetime.now(UTC).isoformat(), "reason": "test"}
        site.api("POST", "check-ins", json=entry | {"person": site.enroll(name, wait=False)})
    today = second.context.new_page()
    today.goto(f"{site.url}/today")
    for page in (first, second):
        page.goto(f"{site.url}/today/roll-call")
        expect(page.get_by_text("without the network")).to_be_visible()
    first.get_by_label("Ada <b>").check()
    expect(second.get_by_label("Ada <b>")).to_be_checked()
    assert_accessible(first)

    site.stop()
    first.get_by_label("Ben").check()
    second.get_by_label("Cem").check()
    first.reload()
    expect(first.get_by_role("alert")).to_contain_text("No connection")
    expect(first.get_by_role("status")).to_have_text("1 to find, 2 of 3 safe")
    expect(today.get_by_text("out of date")).to_be_visible()

    site.start()
    for page in (first, second):
        expect(page.get_by_role("status")).to_have_text("0 to find, 3 of 3 safe")
    expect(today.get_by_text("out of date")).to_be_hidden()
