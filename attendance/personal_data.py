"""What becomes of a person's check-ins and expected days."""

from attendance import gap_index
from attendance.models import CheckIn, Excuse, InactiveStretch, Joining
from core.accounts.permissions import Can
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows


class Data(PersonalData):
    rows = [
        Rows(CheckIn, OnMerge.MOVE),
        Rows(Excuse, OnMerge.MOVE),
        Rows(Joining, OnMerge.CUSTOM),
        Rows(InactiveStretch, OnMerge.CUSTOM),
    ]
    card, card_needs = "attendance/person_card.html", Can.SEE_ATTENDANCE

    def merge(self, source: Person, target: Person) -> None:
        brought = list(source.groups.exclude(people=target))
        target.groups.add(*brought)
        target.joinings.filter(group__in=brought).delete()
        source.joinings.filter(group__in=brought).update(person=target)
        # A stretch counts only from before the target existed: afterwards the target's own state says more.
        for stretch in source.inactive_stretches.filter(since__lt=target.created_at):
            target.inactive_stretches.create(since=stretch.since, until=min(stretch.until, target.created_at))
        if source.deactivated_at and source.deactivated_at < target.created_at:
            target.inactive_stretches.create(since=source.deactivated_at, until=target.created_at)
        gap_index.refresh_all(target.pk)
