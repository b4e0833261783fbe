"""Fills a new site with a school's year of attendance. Run inside `facesite shell`."""

import random
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from typing import Any

from django.db import connection, models, transaction
from django.test import Client
from django.utils import timezone

from attendance.models import NEVER, CheckIn
from attendance.my_hours import links
from attendance.pay import closing
from attendance.pay.models import PayRules
from attendance.schedules.models import Excuse, LeaveKind, Shift
from core.accounts.models import Account
from core.accounts.permissions import Role
from core.local_time import DAY, moment
from core.models import Site
from core.storage import data_folder
from enrollment.people import memberships
from enrollment.people.models import Group, Person
from privacy.models import Retention
from recognition.models import Recognition

GROUP_SIZE = 30
LESSON_HOURS = range(9, 15)
FORGOTTEN = 0.005
ABSENT = 0.03
RULES = {
    **{"first": date(2020, 1, 1), "break_after": 360, "break_minutes": 30, "round_to": 5},
    **{"daily_overtime_after": 420, "weekly_overtime_after": 1900, "from_shift_start": True},
    **{"night_start": time(15), "night_end": time(9), "public_holidays": True},
}


def fill(people: int, entries: int) -> None:
    """Prints an administrator's session. Today ends a school week, and its stays are whole too."""
    data_folder.prepare()
    days = -(-entries // int(people * (1 - ABSENT) * (2 - FORGOTTEN))) + 1
    today = timezone.localdate(timezone=Site.load().zone)
    school_days = [today - DAY * (back // 5 * 7 + back % 5) for back in reversed(range(days))]
    with transaction.atomic():
        Retention.change(history_days=3650)
        rows = list(_entries(_people(people, school_days), school_days))[-entries:]
        door = CheckIn(how="face", made_by="Door")
        _insert(door, ["person", "direction", "at", "gap"], rows)
        seen = Recognition(source="kiosk", method="sface", result="recognised", distance=0.3, threshold=0.5)
        _insert(seen, ["person", "at", "last_seen_at"], ((who, at, at) for who, _, at, _ in rows))
    print(_session(Account.objects.create(username="admin", role=Role.ADMINISTRATOR)))


def add_office_work() -> None:
    """Pay rules, leave, and the month before last closed. Prints a limited operator's session."""
    today, chance = timezone.localdate(timezone=Site.load().zone), random.Random(0)
    groups, kinds = list(Group.objects.order_by("pk")), list(LeaveKind.objects.all())
    PayRules.objects.bulk_create(PayRules(group=group, **RULES) for group in groups)
    Excuse.objects.bulk_create(
        Excuse(person=person, kind=chance.choice(kinds), first=first, last=first + DAY * chance.randrange(7))
        for person in Person.objects.all()
        for first in (today - DAY * (back + chance.randrange(80)) for back in range(0, 360, 90))
    )
    last = (today.replace(day=1) - DAY).replace(day=1) - DAY
    closing.close(last.replace(day=1), last, "benchmark")
    links.replace(Person.objects.get(pk=1), "benchmark", "benchmark")
    Person.objects.filter(pk=3).update(held_for=4)  # to be merged
    teacher = Account.objects.create(username="teacher", role=Role.OPERATOR)
    teacher.limit_to(groups[:3])
    print(_session(teacher))


def _session(account: Account) -> str | None:
    client = Client()
    client.force_login(account, "django.contrib.auth.backends.ModelBackend")
    return client.session.session_key


def _people(count: int, school_days: list[date]) -> list[int]:
    since, weekdays = school_days[0], [day.isoweekday() for day in school_days[-5:]]
    joined = moment(since, time.min, Site.load().zone)
    people = [Person(name=f"Person {n:04}", reference=f"{n:06}", created_at=joined) for n in range(count)]
    for person in people:
        person.refresh_search_text()
    Person.objects.bulk_create(people)
    for start in range(0, count, GROUP_SIZE):
        group = Group.objects.create(name=f"Group {start // GROUP_SIZE + 1}")
        memberships.join([(person.pk, group.pk) for person in people[start : start + GROUP_SIZE]], joined)
        lesson = partial(Shift, group=group, first=since, cycle_start=since)
        Shift.objects.bulk_create(
            lesson(name=f"Lesson {hour - 8}", start=time(hour), end=time(hour, 50), weekdays=[weekday])
            for weekday in weekdays
            for hour in LESSON_HOURS
        )
    return [person.pk for person in people]


def _entries(people: Sequence[int], days: list[date]) -> Iterator[tuple[int, str, datetime, timedelta]]:
    """Day by day, as a real site's rows are stored."""
    chance, zone = random.Random(0), Site.load().zone
    for day in days:
        morning = moment(day, time(8), zone)
        for person in people:
            if chance.random() < ABSENT:
                continue
            came = morning + timedelta(minutes=chance.randrange(72))
            if chance.random() < FORGOTTEN:
                yield person, "in", came, NEVER
                continue
            stay = timedelta(minutes=chance.randrange(390, 480))
            yield person, "in", came, stay
            yield person, "out", came + stay, stay


def _insert(pattern: models.Model, varying: list[str], rows: Iterable[Sequence[Any]]) -> None:
    """Copies of `pattern` with other values in some fields; `bulk_create` would take minutes."""
    fields = {field.name: field for field in pattern._meta.concrete_fields if not field.primary_key}
    changing = [fields.pop(name) for name in varying]
    fixed = [field.get_db_prep_save(getattr(pattern, field.attname), connection) for field in fields.values()]
    prepare = [cache(partial(field.get_db_prep_save, connection=connection)) for field in changing]
    columns = [connection.ops.quote_name(str(field.column)) for field in (*changing, *fields.values())]
    places = ", ".join(["%s"] * len(columns))
    values: Any = ([*(f(value) for f, value in zip(prepare, row, strict=True)), *fixed] for row in rows)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {pattern._meta.db_table} ({', '.join(columns)}) VALUES ({places})", values
        )
