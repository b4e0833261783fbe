"""Deadlines that a wrong clock cannot stretch. A lock that was dated next year must not last until then."""

from datetime import datetime, timedelta

from django.db import connection
from django.utils import timezone

SKEW = timedelta(minutes=5)  # how far one machine's clock may be ahead of another's


def recent(period: timedelta) -> tuple[datetime, datetime]:
    """The range of times that count as within the last `period`. One in the far future does not."""
    now = timezone.now()
    return now - period, now + max(period, SKEW)


def is_recent(at: datetime, period: timedelta) -> bool:
    earliest, latest = recent(period)
    return earliest < at <= latest


def shared_now() -> datetime:
    """The database's time, on which all of a site's machines agree."""
    if connection.vendor == "sqlite":
        return timezone.now()
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp()")
        return cursor.fetchone()[0]
