from datetime import date

import django_filters
from django.db.models import QuerySet
from django.http import HttpRequest, QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.local_time import DAY, PLAUSIBLE_DATES, midnight
from core.web.forms import DateInput
from enrollment.people.filters import AboutPeople
from recognition.models import Recognition

MARKED_WRONG = "wrong"
Rows = QuerySet[Recognition]


class HistoryFilter(AboutPeople):
    since = django_filters.DateFilter(
        label=_("From"), method="from_day", widget=DateInput, validators=PLAUSIBLE_DATES
    )
    until = django_filters.DateFilter(
        label=_("To"), method="to_day", widget=DateInput, validators=PLAUSIBLE_DATES
    )
    source = django_filters.ChoiceFilter(
        label=_("Source"), choices=Recognition.Source.choices, empty_label=_("All")
    )
    result = django_filters.ChoiceFilter(
        label=_("Result"),
        choices=[*Recognition.Result.choices, (MARKED_WRONG, _("Marked wrong"))],
        empty_label=_("All"),
        method="with_result",
    )

    def __init__(self, data: QueryDict, queryset: Rows, *, request: HttpRequest) -> None:
        if data.get("q", "").strip():  # a search takes the place of the person whose page led here
            data = data.copy()
            data.pop("person", None)
        super().__init__(data, queryset, request=request)

    def from_day(self, rows: Rows, name: str, day: date) -> Rows:
        return rows.filter(at__gte=midnight(day, timezone.get_current_timezone()))

    def to_day(self, rows: Rows, name: str, day: date) -> Rows:
        return rows.filter(at__lt=midnight(day + DAY, timezone.get_current_timezone()))

    def with_result(self, rows: Rows, name: str, result: str) -> Rows:
        return rows.filter(marked_wrong=True) if result == MARKED_WRONG else rows.filter(result=result)
