from django import template
from django.utils import timezone

from attendance.reports.timesheets import Period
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
        "sheet": period.sheets([person])[0],
        "last": person.check_ins.valid().in_order().last(),
    }
