"""Downloads with one line for each stored row, newest first."""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta, tzinfo
from functools import partial
from typing import Any

from django.db.models import Case, F, QuerySet
from django.utils.translation import gettext as _

from attendance import doubts
from attendance.models import CheckIn, Direction, How, Place
from attendance.reports.exports.tables import Table, labels, local
from core.web.problems import explain
from core.web.spreadsheets import Row
from recognition.models import Recognition

ROWS_PER_QUERY = 5000
HOUR = timedelta(hours=1)


def entries(found: QuerySet[CheckIn], zone: tzinfo) -> Table:
    columns = {
        "person__name": _("Name"),
        "person__reference": _("Reference"),
        "direction": _("Direction"),
        "how": _("How"),
        "made_by": _("By"),
        "reason": _("Reason"),
        "created_at": _("Entered"),
        "replaces": _("Corrects entry"),
        "voided_at": _("Voided"),
        "voided_by": _("Voided by"),
        "void_reason": _("Reason for voiding"),
        "doubts": _("Doubts"),
        "offline": _("Offline"),
    }
    if Place.several():
        columns["place__name"] = _("Place")
    shown: dict[str, Callable[[Any], Any]] = {
        "direction": labels(Direction).get,
        "how": labels(How).get,
        "doubts": doubts.describe,
        "offline": {True: _("Yes")}.get,
        "created_at": partial(local, zone=zone),
        "voided_at": partial(local, zone=zone),
    }
    return _table("entries", found, columns, shown, zone)


def history(found: QuerySet[Recognition], zone: tzinfo, caller: object) -> Table:
    columns = {
        "person__name": _("Name"),
        "person__reference": _("Reference"),
        "result": _("Result"),
        "problem": _("Reason"),
        "distance": _("Distance"),
        "threshold": _("Threshold"),
        "yaw": _("Yaw"),
        "method": _("Method"),
        "source": _("Source"),
        "source_name": _("By"),
        "marked_wrong": _("Marked wrong"),
    }
    shown: dict[str, Callable[[Any], Any]] = {
        "result": labels(Recognition.Result).get,
        "problem": lambda problem: problem and explain(problem),
        "source": labels(Recognition.Source).get,
        "marked_wrong": {True: _("Yes")}.get,
    }
    stream = " / ".join([_("Camera"), _("Video")]), Recognition.stream_in_query(caller)
    return _table("history", found, columns, shown, zone, after_number=[stream])


def _table(
    name: str,
    found: QuerySet[Any],
    columns: dict[str, str],
    shown: dict[str, Callable[[Any], Any]],
    zone: tzinfo,
    after_number: Sequence[tuple[str, F | Case]] = (),
) -> Table:
    """`shown` has a function for each column whose stored value is not the one to write.

    `after_number` has the heading and the value of each column that goes at the very end.
    """
    conversions = [(index, shown[column]) for index, column in enumerate(columns) if column in shown]

    def rows() -> Iterator[Row]:
        for pk, at, *cells in _newest_first(found, *columns, *(value for _heading, value in after_number)):
            for index, convert in conversions:
                cells[index] = convert(cells[index])
            cells.insert(len(columns), pk)
            here = at.astimezone(zone)
            yield here, here.utcoffset() / HOUR, *cells

    headings = [_("Time"), _("Hours ahead of UTC"), *columns.values(), _("Number")]
    return Table(name, headings + [heading for heading, _value in after_number], rows())


def _newest_first(found: QuerySet[Any], *columns: str | F | Case) -> Iterator[tuple[Any, ...]]:
    """In short queries: an open cursor would keep erased rows in SQLite's log for as long as a download."""
    rest = found
    while batch := list(rest.order_by("-at", "-id").values_list("id", "at", *columns)[:ROWS_PER_QUERY]):
        yield from batch
        pk, at = batch[-1][:2]
        # This bound comes first, since of two upper bounds SQLite seeks only to the first.
        rest = found.model.objects.filter(at__lte=at).exclude(at=at, id__gte=pk) & found
