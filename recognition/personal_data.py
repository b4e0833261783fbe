"""What becomes of a person in the history and the live gallery."""

from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows
from recognition.models import GalleryChange, Recognition


class Data(PersonalData):
    rows = [
        Rows(Recognition, OnMerge.MOVE),
        Rows(Recognition, OnMerge.MOVE, "nearest", exported=False),  # these may show someone else
        Rows(GalleryChange, OnMerge.LEAVE, "person_id", exported=False),  # takes them out of the gallery
    ]

    def remove_face(self, person: Person) -> None:
        Recognition.objects.filter(person=person).update(crop=None)
        Recognition.objects.filter(nearest=person).update(crop=None, nearest=None)
