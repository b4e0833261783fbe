import re

from attendance.models import AttendanceSettings
from enrollment.people import changes
from enrollment.people.models import Person
from tests.attendance.conftest import enter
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
