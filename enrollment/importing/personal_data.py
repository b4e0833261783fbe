"""What becomes of a person in imports, open or past."""

from django.db.models import Q

from enrollment.importing.models import Entry, KnownPhoto, Photo
from enrollment.importing.text import name_key
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows


class Data(PersonalData):
    rows = [Rows(KnownPhoto, OnMerge.MOVE), Rows(Entry, OnMerge.LEAVE)]

    def remove_face(self, person: Person) -> None:
        """An import that is still open must not keep their name or photos, nor bring them back."""
        known = KnownPhoto.objects.filter(person=person)
        known.update(withdrawn=True)
        if not Entry.objects.exists():
            return
        theirs = Q(person=person) | Q(person=None, key=name_key(person.name), reference="")
        theirs |= Q(person=None, key=name_key(person.name)) & (~Q(reason="") if person.reference else Q())
        if person.reference:
            theirs |= Q(reference=person.reference) | Q(row=None, name=person.reference)
        faces = known.exclude(capture__problem__gt="").values("digest")
        Entry.objects.filter(
            theirs | Q(pk__in=Photo.objects.filter(digest__in=faces).values("entry"))
        ).delete()
        Photo.objects.exclude(reason="").filter(path__icontains=person.name).delete()
