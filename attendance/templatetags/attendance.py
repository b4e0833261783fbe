from decimal import Decimal

from django import template
from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from attendance.reports import one_person
from attendance.reports.timesheets import Period
from attendance.schedules.models import Shift
from core.local_time import DAY
from enrollment.people.models import Person

RECENT_DAYS = 30

register = template.Library()


@register.simple_tag
def recent_attendance(person: Person) -> dict[str, object]:
    today = timezone.localdate()
    period = Period(today - DAY * (RECENT_DAYS - 1), today, timezone.get_current_timezone())
    return {
        "period": period,
        "sheet": one_person.sheet(person, period),
        "last": person.check_ins.valid().in_order().last(),
    }


@register.filter
def percent(value: Decimal | None) -> str:
    return "" if value is None else _("%s%%") % number_format(value)


@register.filter
def hours_and_minutes(minutes: int) -> str:
    return f"{minutes // 60}:{minutes % 60:02}"


@register.filter
def times(shift: Shift) -> str:
    if shift.start is None:
        return _("Any time")
    return f"{shift.start:%H:%M}" if shift.end is None else f"{shift.start:%H:%M}–{shift.end:%H:%M}"


@register.filter
def repeats(shift: Shift) -> str:
    if shift.days_on:
        return _("%(on)d days on, %(off)d off") % {"on": shift.days_on, "off": shift.days_off or 0}
    if shift.first == shift.last:
        return _("Once")
    days = ", ".join(str(WEEKDAYS_ABBR[day - 1]) for day in shift.weekdays)
    if shift.every_weeks == 1:
        return days
    return _("%(days)s, every %(weeks)d weeks") % {"days": days, "weeks": shift.every_weeks}
