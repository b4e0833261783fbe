from collections.abc import Iterable
from datetime import date
from typing import Any

from django import template
from django.urls import reverse
from django.utils import timezone

from attendance.pay import wording
from attendance.pay.minutes import Rules
from attendance.pay.models import ClosedPeriod
from attendance.pay.rules import Rulebook
from attendance.reports.sheets import Sheet, decimal_hours
from core.local_time import DAY, EARLIEST, LATEST
from enrollment.people.models import Person

register = template.Library()
register.filter("hours", decimal_hours)


@register.filter
def in_words(rules: Rules) -> list[str]:
    return list(wording.describe(rules))


@register.filter
def have_rules(sheets: Iterable[Sheet]) -> bool:
    return any(day.rules for sheet in sheets for day in sheet.days.values())


@register.inclusion_tag("attendance/pay/person_rules.html")
def rules_today(person: Person) -> dict[str, Any]:
    today = timezone.localdate()
    rulebook = Rulebook(today, timezone.get_current_timezone())
    groups = rulebook.groups_of([person.pk], today).get(person.pk, [])
    with_rules = {group[0] for group in groups if rulebook.on(today, [group])}
    return {"in_use": rulebook.in_use, "rules": rulebook.on(today, groups), "several": len(with_rules) > 1}


@register.inclusion_tag("attendance/pay/closed_note.html")
def closed_note(first: date | None = None, last: date | None = None) -> dict[str, Any]:
    """A note if any of these dates is closed. With no dates, as on a form for any date, if any period is."""
    periods = ClosedPeriod.objects.between(first or EARLIEST, last or first or LATEST)
    return {"closed": periods.last(), "dated": bool(first)}


@register.filter
def is_month_until(first: date, last: date) -> bool:
    return first == last.replace(day=1) and (last + DAY).day == 1


@register.simple_tag
def workday_url(sheet: Sheet, when: date) -> str:
    return reverse("workday", query={"person": sheet.owner_id, "date": when})
