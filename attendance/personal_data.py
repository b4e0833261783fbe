"""What becomes of a person's check-ins, shifts and marks."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from attendance import gap_index
from attendance.models import CheckIn, SafeTick
from attendance.pay.models import ClosedSheet
from attendance.schedules.models import Cancellation, Excuse, InactiveStretch, SetMark, Shift
from core.accounts.permissions import Can
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows


class Data(PersonalData):
    rows = [
        Rows(CheckIn, OnMerge.MOVE),
        Rows(Excuse, OnMerge.MOVE),
        Rows(Shift, OnMerge.MOVE),
        Rows(Cancellation, OnMerge.MOVE),
        Rows(ClosedSheet, OnMerge.MOVE),
        Rows(SetMark, OnMerge.CUSTOM),
        Rows(SafeTick, OnMerge.LEAVE),
        Rows(InactiveStretch, OnMerge.CUSTOM),
    ]
    card, card_needs = "attendance/person_card.html", Can.SEE_ATTENDANCE

    def merge(self, source: Person, target: Person) -> None:
        own = set(target.set_marks.values_list("shift", "date"))
        brought = [mark.pk for mark in source.set_marks.all() if (mark.shift_id, mark.date) not in own]
        SetMark.objects.filter(pk__in=brought).update(person=target)
        # The source's deactivations count only until the target was added. From then on, the target's do.
        for stretch in source.inactive_stretches.filter(since__lt=target.created_at):
            target.inactive_stretches.create(since=stretch.since, until=min(stretch.until, target.created_at))
        if source.deactivated_at and source.deactivated_at < target.created_at:
            target.inactive_stretches.create(since=source.deactivated_at, until=target.created_at)
        gap_index.refresh_all(target.pk)

    def lost_in_merge(self, source: Person, target: Person) -> Iterator[str]:
        own = set(target.set_marks.values_list("shift", "date"))
        if own.intersection(source.set_marks.values_list("shift", "date")):
            yield _("Marks that were set for them at shifts where the other has one too")
