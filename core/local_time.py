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
    """When the wall clock showed this: never if it jumped over it, twice if it was put back."""
    found = {moment(day, clock.replace(fold=fold), zone) for fold in (0, 1)}
    return sorted(
        at for at in found if at.astimezone(zone).time() == clock and at.astimezone(zone).date() == day
    )


def dates(first: date, last: date) -> list[date]:
    return [first + DAY * offset for offset in range((last - first).days + 1)]


def monday_of(day: date) -> date:
    return day - DAY * day.weekday()
