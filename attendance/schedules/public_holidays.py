"""Closed dates from a country's public holidays."""

from functools import cache

import holidays
from django.db import transaction
from django.utils.translation import get_language
from holidays.registry import COUNTRIES

from attendance.schedules.models import Closure


@cache
def countries() -> list[tuple[str, str]]:
    """Codes and English names. The registry has them without loading every country's rules."""
    names = {codes[1]: module.replace("_", " ").title() for module, codes in COUNTRIES.items()}
    return sorted(names.items(), key=lambda country: country[1])


def regions(country: str) -> list[tuple[str, str]]:
    rules = holidays.country_holidays(country)
    aliases = rules.get_subdivision_aliases()
    return [(code, max(aliases.get(code) or [code], key=len)) for code in rules.subdivisions]


@transaction.atomic
def close(country: str, region: str, year: int) -> int:
    """Closes the site on that year's public holidays, and returns how many dates were added."""
    language = "en_US" if get_language() == "en" else get_language()  # the package's name for English
    added = 0
    for day, name in sorted(
        holidays.country_holidays(country, region or None, year, language=language).items()
    ):
        if not Closure.objects.filter(group=None, first=day, last=day).update(public_holiday=True):
            Closure.objects.create(first=day, last=day, note=name[:200], public_holiday=True)
            added += 1
    return added
