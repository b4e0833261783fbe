"""Carrying a plan out, a few entries at a time. Each function runs in its caller's transaction."""

from collections.abc import Iterable

from django.db import connection
from django.db.models import Model

from core.accounts import audit
from core.web.errors import Refusal
from enrollment import captures
from enrollment.importing import planning
from enrollment.importing.models import Entry, Import, KnownPhoto, Photo, Picture
from enrollment.importing.reasons import Reason
from enrollment.importing.text import name_key
from enrollment.models import Batch, Consent
from enrollment.people import memberships
from enrollment.people.models import Group, Person

WORK_AT_ONCE = 200  # a person counts 1, and so does each group that they join
WORK_PER_PHOTO = 5


def save_plan(entries: list[Entry]) -> None:
    for entry in entries:
        entry.written = entry.action == Entry.Action.KEEP
        if entry.written and not (entry.reason or entry.remark or entry.files):
            entry.person = None  # they are unchanged, and the report does not list them
    save(Entry, entries, "action", "reason", "written", "person_id")
    save(Photo, [photo for entry in entries for photo in entry.files], "reason", "known")


def write_some(batch: Import) -> bool:
    """False once nothing is left."""
    waiting = list(batch.entries.filter(written=False).order_by("id")[:WORK_AT_ONCE])
    entries, work = [], 0
    for entry in planning.with_files(waiting):
        entries.append(entry)
        if (work := work + 1 + len(entry.groups) + WORK_PER_PHOTO * len(entry.usable)) >= WORK_AT_ONCE:
            break
    _refuse_taken_references(entries)
    _add_people(batch, [entry for entry in entries if entry.action == Entry.Action.ADD and not entry.reason])
    for entry in entries:
        if entry.action == Entry.Action.CHANGE and not entry.reason:
            _change_person(batch, entry)
        if entry.usable and not entry.reason:
            _submit_photos(entry)
        entry.written = True
    _join_groups([e for e in entries if not e.reason and (e.row or e.action == Entry.Action.ADD)])
    save(Entry, entries, "reason", "written")
    save(Entry, [entry for entry in entries if entry.files], "person_id")
    Picture.objects.filter(photo__entry__in=entries).delete()
    return bool(entries)


def _refuse_taken_references(entries: list[Entry]) -> None:
    """Someone may have been added by hand since the plan was made."""
    references = [entry.reference for entry in entries if entry.reference]
    holders = dict(
        Person.objects.exclude(reference="").filter(reference__in=references).values_list("reference", "pk")
    )
    for entry in entries:
        if holders.get(entry.reference, entry.person_id) != entry.person_id:
            entry.reason = Reason.REFERENCE_TAKEN


def _add_people(batch: Import, entries: list[Entry]) -> None:
    people = [Person(name=entry.name, reference=entry.reference, email=entry.email) for entry in entries]
    for person in people:
        person.refresh_search_text()
    for entry, person in zip(entries, Person.objects.bulk_create(people), strict=True):
        entry.person = person
    Consent.objects.bulk_create(_consent(batch, person) for person in people)
    audit.record_for_each(batch.actor, audit.Action.ADDED_PERSON, [p.pk for p in people], f"by {batch}")


def _change_person(batch: Import, entry: Entry) -> None:
    if not (person := Person.objects.locked(entry.person_id or 0)):
        entry.reason = Reason.WITHDRAWN
        return
    entry.person = person
    if entry.row:
        person.name = person.name if name_key(person.name) == entry.key else entry.name
        person.reference = person.reference or entry.reference
        person.email = entry.email or person.email
        person.save(update_fields=["name", "reference", "email", "search_text"])
    elif not person.consents.exists():
        _consent(batch, person).save()
    audit.record(batch.actor, audit.Action.CHANGED_PERSON, person.pk, f"by {batch}")


def _consent(batch: Import, person: Person) -> Consent:
    return Consent(person=person, route=Consent.Route.IMPORT, wording=batch.consent)


def _submit_photos(entry: Entry) -> None:
    assert entry.person
    photos = entry.usable
    names = {photo.pk: photo.path.rpartition("/")[2] for photo in photos}
    pictures = list(Picture.objects.filter(photo__in=photos).order_by("photo", "id"))
    uploads = [captures.Upload(bytes(one.file), one.pose, names[one.photo_id]) for one in pictures]
    try:
        made = captures.submit(entry.person, uploads, Batch.Source.IMPORT)
    except Refusal as refusal:
        entry.reason = Reason.TOO_MANY_PHOTOS if refusal.code == "too_many_captures" else Reason.WITHDRAWN
        return
    # A video's first picture, the most frontal, stands for it.
    first = {one.photo_id: capture for one, capture in zip(pictures[::-1], made[::-1], strict=True)}
    for photo in photos:
        photo.capture = first[photo.pk]
    save(Photo, photos, "capture_id")
    KnownPhoto.objects.bulk_create(
        KnownPhoto(person=entry.person, digest=photo.digest, capture=photo.capture) for photo in photos
    )


def _join_groups(entries: list[Entry]) -> None:
    ids = Group.ids_named([name for entry in entries for name in entry.groups])
    memberships.join((entry.person_id or 0, ids[name]) for entry in entries for name in entry.groups)


def save(model: type[Model], rows: Iterable[Model], *columns: str) -> None:
    """Like `bulk_update`, which would lock the database for many seconds over a whole roster."""
    changes = ", ".join(f"{column} = %s" for column in columns)
    values = [[getattr(row, column) for column in (*columns, "id")] for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s", values)
