"""What becomes of a person in imports, open or past."""

from collections.abc import Iterator

from django.db.models import Q

from core.storage.steps import chunks
from enrollment.importing.matching import Directory
from enrollment.importing.models import Entry, KnownPhoto, Photo, RosterFile
from enrollment.importing.text import name_key
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows
from enrollment.people.spelling import Spellings


class Data(PersonalData):
    rows = [Rows(KnownPhoto, OnMerge.MOVE), Rows(Entry, OnMerge.LEAVE)]

    def remove_face(self, person: Person) -> None:
        """An import that is still open must not keep their name or photos, nor bring them back."""
        known = KnownPhoto.objects.filter(person=person)
        known.update(withdrawn=True)
        RosterFile.objects.all().delete()  # any cell could be about them
        if not Entry.objects.exists():
            return
        theirs = Q(person=person)
        if person.reference:
            theirs |= Q(reference=person.reference)
        faces = known.exclude(capture__problem__gt="").values("digest")
        theirs |= Q(pk__in=Photo.objects.filter(digest__in=faces).values("entry"))
        Entry.objects.filter(theirs).delete()
        for ids in chunks(_entries_named_for(person)):
            Entry.objects.filter(pk__in=ids).delete()
        if person.email:
            Entry.objects.filter(email=person.email).update(email="")
        _clear_paths(Spellings(person.name))


def _entries_named_for(person: Person) -> Iterator[int]:
    """Any mention of them counts in a skipped entry. Others need their whole name, to drop nobody else."""
    spellings, key = Spellings(person.name), name_key(person.name)
    people = Directory.of_site()
    others = set(people.by_name) - {key}
    with_photos = set(Photo.objects.filter(reason="").values_list("entry", flat=True))
    for entry in Entry.objects.filter(person=None).only("row", "name", "key", "reference", "reason"):
        if entry.reason or not (entry.row or entry.pk in with_photos):  # it is only a line in the report
            theirs = spellings.are_in(entry.name)
        else:
            namesake = entry.key in others or (entry.reference and person.reference)
            theirs = not namesake and spellings.are(entry.name)
        if theirs or (not entry.row and people.meant_by(entry.name) == [person]):
            yield entry.pk


def _clear_paths(spellings: Spellings) -> None:
    """Their name may be in the path of a skipped file, or of one in someone else's folder."""
    for pk, path, reason, owner in Photo.objects.values_list("pk", "path", "reason", "entry__name"):
        if spellings.are_in(path):
            if reason:
                Photo.objects.filter(pk=pk).delete()
            else:
                Photo.objects.filter(pk=pk).update(path=owner)
