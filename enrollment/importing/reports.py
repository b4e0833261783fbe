"""What an import will do, is doing or did, for the page and the command."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from enrollment.importing import planning
from enrollment.importing.models import Entry, Import, Photo
from enrollment.importing.reasons import Reason, explain
from enrollment.importing.text import name_key
from enrollment.models import BUSY_STATES, PENDING_STATES, State


@dataclass(frozen=True)
class Line:
    where: str
    what: str
    person_id: int | None = None
    to_ask: int | None = None  # the entry of someone whom the roster lacks


@dataclass(frozen=True)
class Report:
    totals: dict[str, int]
    skipped: list[Line]
    held: list[Line]
    added: list[Line]
    changed: list[Line]
    remarks: list[Line]

    @property
    def unlisted(self) -> int:
        return sum(bool(line.to_ask) for line in self.skipped)

    @property
    def all_skipped(self) -> bool:
        return not any(self.totals[what] for what in ("added", "changed", "unchanged"))


def preview(batch: Import) -> Report:
    entries = planning.plan(planning.load(batch))
    added, changed = _lines(entries, Entry.Action.ADD), _lines(entries, Entry.Action.CHANGE)
    return Report(totals(entries), _skipped(entries), [], added, changed, _remarks(entries))


def changes(batch: Import) -> list[Line]:
    """What it will do to people who are there already."""
    return _lines(planning.plan(planning.load(batch)), Entry.Action.CHANGE)


def outcome(batch: Import) -> Report:
    entries = planning.load(batch)
    held = [Line(e.name, explain(e.reason), e.person_id) for e in entries if e.reason == Reason.HELD]
    return Report(batch.totals, _skipped(entries), held, [], [], _remarks(entries))


def totals(entries: list[Entry]) -> dict[str, int]:
    going = [entry for entry in entries if not entry.reason]
    actions = Counter(entry.action for entry in going)
    return {
        "added": actions[Entry.Action.ADD],
        "changed": actions[Entry.Action.CHANGE],
        "unchanged": actions[Entry.Action.KEEP],
        "photos": sum(len(entry.usable) for entry in going),
        "skipped": len(_skipped(entries)),
    }


def progress(batch: Import) -> tuple[int, int]:
    """Steps done, and steps in all."""
    photos = Photo.objects.filter(entry__batch=batch)
    if batch.state in (Import.State.RECEIVING, Import.State.CHECKING):
        return photos.filter(checked=True).count(), photos.count()
    photos = photos.filter(reason="", known=False, entry__reason="")
    unjudged = photos.filter(Q(entry__written=False) | Q(capture__state__in=PENDING_STATES))
    uncut = unjudged.exclude(capture__state=State.CUT)
    left = batch.entries.filter(written=False).count() + uncut.count() + unjudged.count()
    total = batch.entries.count() + 2 * photos.count() + 1  # the last step is the retraining
    return total - left - 1, total


def unsettled(batch: Import) -> QuerySet[Photo]:
    """Photos whose person has a capture from this import that is not yet live, rejected or held."""
    return Photo.objects.filter(capture__batch__captures__state__in=BUSY_STATES, entry__batch=batch)


def _lines(entries: list[Entry], action: str) -> list[Line]:
    return [Line(_where(e), _changes(e), e.person_id) for e in entries if e.action == action]


def _skipped(entries: list[Entry]) -> list[Line]:
    lines = []
    for entry in entries:
        if entry.reason not in ("", Reason.NO_PHOTOS, Reason.HELD):
            to_ask = entry.pk if entry.reason == Reason.NOT_ON_ROSTER else None
            lines.append(Line(_where(entry), explain(entry.reason), entry.person_id, to_ask))
        else:
            lines += [Line(p.path, explain(p.reason), entry.person_id) for p in entry.files if p.reason]
    return lines


def _remarks(entries: list[Entry]) -> list[Line]:
    return [Line(_where(e), explain(e.remark), e.person_id) for e in entries if e.remark and not e.reason]


def _where(entry: Entry) -> str:
    if not entry.row:
        return entry.name
    return (_("Row %(row)d: %(name)s") % {"row": entry.row, "name": entry.name}).rstrip(": ")


def _changes(entry: Entry) -> str:
    person, parts = entry.person, []
    if person and entry.row and name_key(person.name) != entry.key:
        parts.append(_("Renamed from %s") % person.name)
    if person and not entry.row and name_key(person.name) != entry.key:
        parts.append(_("Goes to %s") % person.name)
    if entry.reference and not (person and person.reference):
        parts.append(_("Reference %s") % entry.reference)
    if entry.email and not (person and person.email == entry.email):
        parts.append(entry.email)
    if entry.groups and (entry.row or not person):
        parts.append(_("Joins %s") % ", ".join(dict.fromkeys(entry.groups)))
    if entry.usable:
        parts.append(_("Photos: %d") % len(entry.usable))
    return " · ".join(parts)
