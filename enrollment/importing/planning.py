"""What an import would do to the site as it is now. Nothing here writes."""

from collections import defaultdict

from core.storage.steps import chunks
from enrollment.importing.matching import Directory, match_photos, match_rows
from enrollment.importing.models import Entry, Import, KnownPhoto, Layout, Photo
from enrollment.importing.reasons import Reason
from enrollment.importing.text import name_key
from enrollment.models import Consent
from enrollment.people.models import Membership


def load(batch: Import) -> list[Entry]:
    return with_files(list(batch.entries.order_by("id")))


def with_files(entries: list[Entry]) -> list[Entry]:
    files: dict[int, list[Photo]] = defaultdict(list)
    for ids in chunks(entry.pk for entry in entries if not entry.row):
        for photo in Photo.objects.filter(entry__in=ids).order_by("id"):
            files[photo.entry_id].append(photo)
    for entry in entries:
        entry.files = files[entry.pk]
    return entries


def plan(entries: list[Entry]) -> list[Entry]:
    """Fill in each entry's person, action and reason, and those of its photos."""
    people = Directory.of_site()
    _plan_rows([entry for entry in entries if entry.row and not entry.reason], people)
    _plan_photos([entry for entry in entries if not entry.row and not entry.reason], people)
    return entries


def _plan_rows(entries: list[Entry], people: Directory) -> None:
    match_rows(entries, people)
    memberships = Membership.objects.current().values_list("person", "group__name")
    member = {(person, group.casefold()) for person, group in memberships}
    for entry in entries:
        if entry.reason:
            continue
        if not (person := entry.person):
            entry.action = Entry.Action.ADD
            continue
        entry.groups = [group for group in entry.groups if (person.pk, group.casefold()) not in member]
        renamed, readdressed = entry.key != name_key(person.name), entry.email not in ("", person.email)
        if entry.groups or renamed or readdressed or (entry.reference and not person.reference):
            entry.action = Entry.Action.CHANGE


def _plan_photos(entries: list[Entry], people: Directory) -> None:
    owners: dict[str, set[int]] = defaultdict(set)
    problems: dict[tuple[int, str], str] = {}
    for owner, digest, withdrawn, problem in KnownPhoto.objects.values_list(
        "person", "digest", "withdrawn", "capture__problem"
    ):
        # A rejected file, such as a blank that stands for “no photo”, says nothing about who is meant.
        if not problem:
            owners[digest].add(owner)
        if not withdrawn:
            problems[owner, digest] = problem or ""
    match_photos(entries, people, owners)
    consents = Consent.objects.values_list("person", flat=True)
    withdrew = set(consents.exclude(withdrawn_at=None)).difference(consents.filter(withdrawn_at=None))
    has_roster = bool(people.by_reference) or Layout.objects.exists()
    for entry in entries:
        _sort_photos(entry, problems)
        if entry.reason:
            continue
        if entry.person_id in withdrew:
            entry.reason = Reason.WITHDRAWN
        elif not entry.usable:
            entry.reason = "" if entry.person else Reason.NO_PHOTOS
        elif entry.person and not entry.person.is_active:
            entry.reason = Reason.DEACTIVATED
        elif has_roster and not (entry.person or entry.may_add):
            entry.reason = Reason.NOT_ON_ROSTER
        else:
            entry.action = Entry.Action.CHANGE if entry.person else Entry.Action.ADD


def _sort_photos(entry: Entry, problems: dict[tuple[int, str], str]) -> None:
    seen = set()
    for photo in entry.usable:
        if not photo.checked:
            photo.reason = Reason.NOT_RECEIVED
        elif photo.digest in seen:
            photo.reason = Reason.REPEATED_PHOTO
        elif (earlier := (entry.person_id or 0, photo.digest)) in problems:
            photo.known, photo.reason = True, problems[earlier]
        seen.add(photo.digest)
