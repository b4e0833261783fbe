"""From the site's wall clock to UTC. Arithmetic is only ever done in UTC, where an hour is an hour."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from django.core.validators import MaxValueValidator, MinValueValidator

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
FIRST_MOMENT, LAST_MOMENT = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
EARLIEST, LATEST = date(1900, 1, 1), date(2999, 12, 31)
PLAUSIBLE_DATES = [MinValueValidator(EARLIEST), MaxValueValidator(LATEST)]


def moment(day: date, clock: time, zone: tzinfo) -> datetime:
    return datetime.combine(day, clock, zone).astimezone(UTC)


def midnight(day: date, zone: tzinfo) -> datetime:
    return moment(day, time.min, zone)


def occurrences(day: date, clock: time, zone: tzinfo) -> list[datetime]:
    """The moments at which the local clock showed this time.

    That is usually one. Where the clocks change at 02:00, 02:30 has none in spring, and 01:30 has two in
    autumn.
    """
    found = {moment(day, clock.replace(fold=fold), zone) for fold in (0, 1)}
    return sorted(
        at for at in found if at.astimezone(zone).time() == clock and at.astimezone(zone).date() == day
    )


def dates(first: date, last: date) -> list[date]:
    return [first + DAY * offset for offset in range((last - first).days + 1)]


def monday_of(day: date) -> date:
    return day - DAY * day.weekday()
