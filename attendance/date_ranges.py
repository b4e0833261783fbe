from datetime import date
from typing import Self, TypeVar

from django.db import models

Row = TypeVar("Row", bound=models.Model)


class DateRanges(models.QuerySet[Row]):
    """Rows that have a `first` and a `last` date, both included."""

    def between(self, first: date, last: date) -> Self:
        """Those that share at least one date with this range."""
        return self.filter(first__lte=last, last__gte=first)
