import pytest

from attendance.models import AttendanceSettings
from attendance.schedules.models import Closure, Excuse
from core.accounts.models import AuditEntry
from tests.attendance.conftest import enter, sheet_of


@pytest.mark.parametrize(
    ("url", "model"), [("/timesheets/closed-dates", Closure), ("/people/{}/excused-days", Excuse)]
)
def test_days_off_are_added_and_removed(operator, person, url, model):
    url = url.format(person.pk)
    assert "before the first" in operator.post(url, {"first": "2025-03-04", "last": "2025-03-03"}).text
    assert "required" in operator.post(url, {"first": ""}).text
    assert "Dentist" in operator.post(url, {"first": "2025-03-04", "note": "Dentist"}, follow=True).text
    assert "already on the list" in operator.post(url, {"first": "2025-03-04"}).text
    row = model.objects.get()
    assert row.last == row.first
    operator.post(url, {"remove": row.pk})
    assert not model.objects.exists()
    assert [entry.detail.split()[0] for entry in AuditEntry.objects.order_by("id")] == ["added", "removed"]


def test_a_longer_limit_brings_back_a_long_stay(administrator, person):
    enter(person, "in 2025-03-03 08:00", "out 2025-03-04 08:00")
    administrator.post(
        "/settings/attendance",
        {"repeat_minutes": 2, "longest_stay_hours": 25, "people_check_out": "on", "week_starts": 1},
    )
    assert AttendanceSettings.load().repeat_minutes == 2
    assert sheet_of(person, "2025-03-03").minutes == 1440
    assert not administrator.get("/timesheets/to-correct").context["page"].rows
