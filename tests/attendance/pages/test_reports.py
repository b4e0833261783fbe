from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from attendance import check_ins
from attendance.schedules.models import Closure
from enrollment.people import changes
from enrollment.people.models import Person
from tests.attendance.conftest import add_shift, enter
from tests.groups import group_of

PAGES = [
    "/today",
    "/shifts",
    "/timesheets",
    "/timesheets/register",
    "/timesheets/entries",
    "/timesheets/to-correct",
]


def test_totals_chart_and_who_is_listed(operator, person, clock):
    enter(
        person, "in 2025-03-03 09:00", "out 2025-03-03 16:30", "in 2025-03-05 09:00", "out 2025-03-05 13:00"
    )
    clock("2025-02-01 12:00")
    for who in (person, Person.objects.create(name="Left Long Ago")):
        changes.set_active(who, False, "tests")
    clock("2025-03-05 18:00")
    page = operator.get("/timesheets")
    assert [(sheet.person, str(sheet.hours)) for sheet in page.context["sheets"]] == [(person, "11.50")]
    assert [bar.height for bar in page.context["chart"]["bars"]] == ["93.75%", "0.00%", "50.00%"]
    year = operator.get(f"/timesheets?from=2025-01-01&to=2025-12-31&person={person.pk}")
    assert sum(bar.hours for bar in year.context["chart"]["bars"]) == 11.5
    assert "16:30" in year.text
    assert str(operator.get("/timesheets?to=2025-02-20").context["period"].first) == "2025-02-17"
    assert "16:30" in operator.get("/timesheets?from=2025-03-03&to=2025-03-03").text


@pytest.mark.parametrize("url", [*PAGES, "/timesheets/entries/add"])
def test_odd_filters_give_a_page(operator, person, url):
    odd = [
        "from=0001-01-01",
        "to=9999-12-31",
        "from=1900-01-01&to=2999-12-31",
        "person=" + "9" * 30,
        "group=x",
        "to=0001-01-01",
        "to=02/20/2025",
        "to=x",
    ]
    for query in [*odd, "from=2025-03-02&to=2025-03-01", "page=9999999"]:
        assert operator.get(f"{url}?{query}").status_code == 200, query


def test_the_number_of_queries_does_not_grow_with_the_rows(operator, person, clock):
    clock("2025-03-05 12:00")

    def grow(count):
        for _ in range(count):
            who = Person.objects.create(name="Someone", created_at=person.created_at)
            group = group_of(str(who.pk), who, person, since=person.created_at)
            add_shift(group, "Days", "09:00", "17:00")
            add_shift(who, "Own", "18:00", "19:00")
            Closure.objects.create(first="2025-01-01", last="2025-01-01", group=group)
            for owner in (who, person):
                owner.excuses.create(first="2025-01-02", last="2025-01-02")
                entry = check_ins.add(owner, "in", timezone.now(), "", "tests")
                check_ins.correct(entry, "out", entry.at - timedelta(seconds=1), "", "tests")

    def queries(url):
        operator.get(url)
        with CaptureQueriesContext(connection) as made:
            assert operator.get(url).status_code == 200
        return len(made)

    urls = [*PAGES, *(f"{url}?person={person.pk}" for url in PAGES), "/timesheets/entries/add"]
    urls += ["/timesheets/closed-dates", f"/people/{person.pk}", f"/people/{person.pk}/excused-days"]
    grow(1)
    before = {url: queries(url) for url in urls}
    grow(6)
    assert {url: queries(url) for url in urls} == before
