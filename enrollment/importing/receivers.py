from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from enrollment import signals
from enrollment.importing.models import Entry, KnownPhoto, Photo
from enrollment.importing.text import name_key
from enrollment.people.models import Person


@receiver(signals.face_removed)
def leave_imports(person_id: int, **kwargs: Any) -> None:
    """An import that is still open must not keep their name or photos, nor bring them back."""
    known = KnownPhoto.objects.filter(person=person_id)
    known.update(withdrawn=True)
    if not Entry.objects.exists() or not (person := Person.objects.filter(pk=person_id).first()):
        return
    theirs = Q(person=person) | Q(person=None, key=name_key(person.name), reference="")
    theirs |= Q(person=None, key=name_key(person.name)) & (~Q(reason="") if person.reference else Q())
    if person.reference:
        theirs |= Q(reference=person.reference) | Q(row=None, name=person.reference)
    faces = known.exclude(capture__problem__gt="").values("digest")
    Entry.objects.filter(theirs | Q(pk__in=Photo.objects.filter(digest__in=faces).values("entry"))).delete()
    Photo.objects.exclude(reason="").filter(path__icontains=person.name).delete()


@receiver(signals.merging)
def move_known_photos(source: Person, target: Person, **kwargs: Any) -> None:
    KnownPhoto.objects.filter(person=source).update(person=target)
