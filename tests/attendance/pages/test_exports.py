import csv
import io

import openpyxl
import pytest

from attendance.reports.exports import logs
from core.accounts.models import AuditEntry
from enrollment.people import filters
from enrollment.people.models import Person
from recognition.models import Recognition
from tests.attendance.conftest import enter, local
from tests.groups import group_of, limited_account

WEEK = "from=2025-03-03&to=2025-03-09"


def table(client, url):
    reply = client.get(url)
    assert reply.streaming
    return list(csv.DictReader(io.StringIO(reply.getvalue().decode("utf-8-sig"), newline="")))


@pytest.fixture
def worked(person):
    enter(
        person, "in 2025-03-03 22:00", "out 2025-03-04 05:20", "in 2025-03-05 09:00", "out 2025-03-05 09:20"
    )
    enter(Person.objects.create(name="=李+1"), "in 2025-03-03 09:00", "in 2025-03-10 09:00")


def test_days_totals_and_register(operator, worked):
    days = table(operator, f"/timesheets/export?{WEEK}&q=first")
    assert [(day["Date"], day["Last out"], day["Hours"]) for day in days] == [
        ("2025-03-03", "2025-03-04 05:20:00", "7.33"),
        ("2025-03-05", "2025-03-05 09:20:00", "0.33"),
    ]
    totals = table(operator, f"/timesheets/totals/export?{WEEK}")
    assert [(row["Name"], row["Reference"], row["Hours"], row["Days to correct"]) for row in totals] == [
        ("\t=李+1", "", "0.00", "1"),
        ("First Person", "\t007", "7.67", "0"),
    ]
    book = openpyxl.load_workbook(
        io.BytesIO(operator.get(f"/timesheets/register/export?{WEEK}&format=xlsx").getvalue())
    )
    header, _, row = book.active.values
    assert header[2] == "2025-03-03"
    assert row[:5] == ("First Person", "007", "Present", None, "Present")
    assert AuditEntry.objects.filter(action="exported", actor="operator").count() == 3


def test_entries_cross_batches_without_loss(operator, worked, monkeypatch):
    monkeypatch.setattr(logs, "ROWS_PER_QUERY", 2)
    for name in "ABC":
        enter(Person.objects.create(name=name), "in 2025-03-05 09:00")
    rows = table(operator, f"/timesheets/entries/export?{WEEK}")
    assert len({row["Number"] for row in rows}) == len(rows) == 8
    monkeypatch.setattr(filters, "FEW_PEOPLE", 0)
    assert len(table(operator, "/timesheets/entries/export?q=first")) == 4
    assert (rows[0]["Time"], rows[0]["Hours ahead of UTC"]) == ("2025-03-05 09:20:00", "1.0")


def test_history_follows_its_filters(operator, person):
    for result, who, at in (("recognised", person, "03"), ("unknown", None, "03"), ("unknown", None, "04")):
        Recognition.objects.create(
            at=local(f"2025-03-{at} 23:59"), result=result, person=who, source="kiosk", threshold=0.5
        )
    rows = table(operator, "/history/export?until=2025-03-03")
    assert [(row["Name"], row["Result"]) for row in rows] == [("", "Unknown"), ("First Person", "Recognised")]
    assert len(table(operator, "/history/export?result=unknown")) == 2


def test_history_ends_with_the_stream_but_hides_file_names_from_a_limited_account(
    operator, person, monkeypatch
):
    monkeypatch.setattr(logs, "ROWS_PER_QUERY", 1)
    ids = [
        Recognition.objects.create(person=person, source="api", threshold=0.5, stream=name, start=start).pk
        for name, start in (("Yard", None), ("Eileen.mp4", 0))
    ]
    teacher = limited_account(group_of("Class", person))

    for client, file_name in ((operator, "Eileen.mp4"), (teacher, "")):
        assert [list(row.items())[-2:] for row in table(client, "/history/export")] == [
            [("Number", str(pk)), ("Camera / Video", name)]
            for pk, name in ((ids[1], file_name), (ids[0], "Yard"))
        ]


@pytest.mark.parametrize(
    "query", ["format=pdf", "from=9999-01-01", "person=0", "from=2025-03-02&to=2025-03-01"]
)
def test_a_filter_that_makes_no_sense_gives_no_file(operator, query):
    for url in ("/timesheets/export", "/timesheets/entries/export"):
        assert operator.get(f"{url}?{query}").status_code == 400
    assert not AuditEntry.objects.exists()
