"""What becomes of a person in the history and the live gallery."""

from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows
from recognition.gallery import recheck_who_is_known
from recognition.models import GalleryChange, Recognition


class Data(PersonalData):
    rows = [
        Rows(Recognition, OnMerge.MOVE),
        Rows(Recognition, OnMerge.MOVE, "nearest", exported=False),  # these may show someone else
        Rows(GalleryChange, OnMerge.LEAVE, "person_id", exported=False),  # takes them out of the gallery
    ]

    def merge(self, source: Person, target: Person) -> None:
        recheck_who_is_known()

    def remove_face(self, person: Person) -> None:
        recheck_who_is_known()
        Recognition.objects.filter(person=person).update(crop=None)
        Recognition.objects.filter(nearest=person).update(crop=None, nearest=None)
