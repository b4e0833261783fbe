"""Every change to who is in which group. Leaving ends a membership, so the past keeps its members."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from core.accounts.limits import is_limited
from core.storage.steps import chunks
from core.web.errors import Refusal
from enrollment.people.locks import lock_people
from enrollment.people.models import Group, Membership, Person

Pair = tuple[int, int]  # the ids of a person and a group


@transaction.atomic
def join(pairs: Iterable[Pair], since: datetime | None = None) -> None:
    """Make them members from `since`, or from now. Someone who joined earlier keeps that date."""
    wanted, since = set(pairs), since or timezone.now()
    existing = lock_people({person for person, _group in wanted})
    begins = {pair: since for pair in wanted if pair[0] in existing}
    replaced = []
    for row in _rows(wanted):
        pair = row.person_id, row.group_id
        if row.until is None and row.since <= since:
            begins.pop(pair, None)
        elif row.until is None or row.until >= since:
            begins[pair] = min(begins[pair], row.since)
            replaced.append(row.pk)
    for ids in chunks(replaced):
        Membership.objects.filter(pk__in=ids).delete()
    Membership.objects.bulk_create(
        Membership(person_id=person, group_id=group, since=at)
        for (person, group), at in sorted(begins.items())
    )


@transaction.atomic
def leave(pairs: Iterable[Pair], at: datetime | None = None) -> None:
    """End their memberships at `at`, or now."""
    wanted, at = set(pairs), at or timezone.now()
    lock_people({person for person, _group in wanted})
    for ids in chunks(row.pk for row in _rows(wanted) if row.until is None or row.until > at):
        Membership.objects.filter(pk__in=ids, since__gte=at).delete()
        Membership.objects.filter(pk__in=ids).update(until=at)


@transaction.atomic
def move(person_ids: Collection[int], source_id: int, target_id: int, at: datetime) -> None:
    leave(((person, source_id) for person in person_ids), at)
    join(((person, target_id) for person in person_ids), at)


@transaction.atomic
def set_groups(person: Person, group_ids: Iterable[int]) -> None:
    """Make these their groups from now on. Memberships that begin on a later date are left alone."""
    wanted, own = set(group_ids), set(person.memberships.current().values_list("group", flat=True))
    leave((person.pk, group) for group in own - wanted)
    join((person.pk, group) for group in wanted - own)


def choose_groups(person: Person, group_ids: Iterable[int], caller: object) -> None:
    """As `set_groups`, but a limited caller changes only its own groups, and keeps the person in one.

    Someone new who is given no group joins the first of them.
    """
    wanted = set(group_ids)
    if is_limited(caller):
        allowed = list(Group.objects.visible_to(caller).values_list("pk", flat=True))
        current = set(person.memberships.current().values_list("group", flat=True))
        wanted = wanted.intersection(allowed) or set(() if current else allowed[:1])
        if not wanted:
            raise Refusal("group_required", _("Choose at least one of your groups."), 409)
        if current and not wanted <= current:
            require_staying([person.pk], caller)
        wanted |= current.difference(allowed)
    set_groups(person, wanted)


def require_staying(person_ids: Collection[int], caller: object) -> None:
    """Refuse a limited caller if one of these people is due to leave all of its groups.

    Otherwise a teacher could keep sight of a departing pupil by adding them to a class again.
    """
    if is_limited(caller):
        staying = Membership.objects.filter(group__in=Group.objects.visible_to(caller), until=None)
        if not set(staying.values_list("person", flat=True)).issuperset(person_ids):
            detail = _("Someone here is due to leave your groups. Ask an administrator to change that.")
            raise Refusal("permission_denied", detail, 403)


def merge(source: Person, target: Person) -> None:
    """Give `target` the memberships of both, joining those that overlap."""
    kept: dict[int, list[Membership]] = defaultdict(list)
    both = Membership.objects.filter(person__in=[source, target])
    for row in both.order_by("since"):
        own = kept[row.group_id]
        if not own or (own[-1].until and own[-1].until < row.since):
            own.append(Membership(person=target, group_id=row.group_id, since=row.since, until=row.until))
        elif own[-1].until:
            own[-1].until = row.until and max(row.until, own[-1].until)
    both.delete()
    Membership.objects.bulk_create(row for own in kept.values() for row in own)


def _rows(pairs: set[Pair]) -> Iterator[Membership]:
    for ids in chunks({person for person, _group in pairs}):
        rows = Membership.objects.filter(person__in=ids)
        yield from (row for row in rows if (row.person_id, row.group_id) in pairs)
