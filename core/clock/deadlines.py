"""Deadlines that survive a wrong clock.

A 15-minute lock that was taken while the clock said next year must not last until next year.
"""

from datetime import datetime, timedelta

from django.db import connection
from django.utils import timezone

SKEW = timedelta(minutes=5)  # how far one machine's clock may be ahead of another's


def recent(period: timedelta) -> tuple[datetime, datetime]:
    """The earliest and latest time that count as "within the last `period`". The far future does not."""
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
