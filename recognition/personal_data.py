"""What becomes of a person in the history and the live gallery."""

from core.storage.steps import change_in_steps
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows
from recognition.models import GalleryChange, Recognition


class Data(PersonalData):
    rows = [
        Rows(Recognition, OnMerge.MOVE),
        Rows(Recognition, OnMerge.MOVE, "nearest", exported=False),  # these may show someone else
        Rows(GalleryChange, OnMerge.LEAVE, "person_id", exported=False),  # takes them out of the gallery
    ]

    def thin_out(self, person: Person, erasing: bool) -> None:
        theirs = Recognition.objects.filter(person=person)
        if erasing:
            change_in_steps(lambda rows: rows.only("pk").delete(), theirs)
        else:
            change_in_steps(lambda rows: rows.update(crop=None), theirs.filter(crop__isnull=False))

    def remove_face(self, person: Person) -> None:
        Recognition.objects.filter(person=person, crop__isnull=False).update(crop=None)
        Recognition.objects.filter(nearest=person).update(crop=None, nearest=None)
