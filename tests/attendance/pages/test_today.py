import re

from attendance.models import AttendanceSettings
from enrollment.people import changes
from enrollment.people.models import Person
from tests.attendance.conftest import add_shift, enter
from tests.groups import group_of


def roll_call(client, query=""):
    columns = client.get(f"/today{query}").context["columns"]
    lines = {title: re.findall("<li>(.*?)</li>", items) for title, _, items in columns}
    return {
        title: [" ".join(re.sub("<.*?>", " ", line).split()) for line in own] for title, own in lines.items()
    }


def test_who_is_in_who_has_left_and_who_has_not_come(clock, operator):
    days = {
        "Early": ["in 2025-03-04 07:00"],
        "Forgot": ["in 2025-03-03 09:00"],
        "Gone": ["in 2025-03-04 07:00", "out 2025-03-04 08:00"],
        "Night": ["in 2025-03-03 22:00"],
        "Retired": [],
        "Yesterday": ["in 2025-03-03 09:00", "out 2025-03-03 23:00"],
    }
    for name, entries in days.items():
        enter(Person.objects.create(name=name), *entries)
    for name in ("Retired", "Early"):
        changes.set_active(Person.objects.get(name=name), False, "tests")
    clock("2025-03-04 10:00")
    assert roll_call(operator) == {
        "In": ["Early 07:00", "Night 22:00 yesterday"],
        "Left": ["Gone 08:00"],
        "Not come": ["Forgot", "Yesterday"],
    }
    group = group_of("Team", Person.objects.get(name="Gone"))
    assert roll_call(operator, f"?group={group.pk}") == {"In": [], "Left": ["Gone 08:00"], "Not come": []}
    clock("2025-03-04 23:30")
    assert roll_call(operator)["Left"] == ["Early No check-out", "Gone 08:00"]
    AttendanceSettings.change(people_check_out=False)
    assert roll_call(operator)["In"] == ["Early 07:00"]


def test_a_name_stays_text(operator):
    Person.objects.create(name='<img src="x">')
    assert "<bdi>&lt;img src=&#34;x&#34;&gt;</bdi>" in operator.get("/today").text


def test_who_is_missing_now_is_apart_from_who_is_due_later(clock, operator):
    shifts = {"Nights": "22:00 11:00", "Early": "06:00 08:00", "Days": "09:00 17:00", "Late": "14:00 22:00"}
    for name, times in (shifts | {"Sick": "09:00 17:00", "Slow": "09:00 17:00"}).items():
        add_shift(Person.objects.create(name=name), name, *times.split())
    Person.objects.get(name="Sick").excuses.create(first="2025-03-04", last="2025-03-04")
    enter(Person.objects.get(name="Slow"), "in 2025-03-04 09:30")
    clock("2025-03-04 10:00")
    assert roll_call(operator) == {
        "In": ["Slow Late 09:30"],
        "Missing now": ["Days 09:00", "Nights 22:00 yesterday"],
        "Due later": ["Late 14:00"],
        "Left": [],
        "Not come": ["Early Absent", "Sick Excused"],
    }
