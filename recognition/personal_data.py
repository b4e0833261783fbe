"""What becomes of a person in the history and the live gallery."""

from core.storage.steps import change_in_steps
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows
from enrollment.people.spelling import Spellings
from recognition.models import GalleryChange, Recognition, Video


class Data(PersonalData):
    rows = [
        Rows(Recognition, OnMerge.MOVE),
        Rows(Recognition, OnMerge.MOVE, "nearest", exported=False),  # these may show someone else
        Rows(GalleryChange, OnMerge.LEAVE, "person_id", exported=False),  # takes them out of the gallery
    ]

    def thin_out(self, person: Person, erasing: bool) -> None:
        theirs = Recognition.objects.filter(person=person)
        if erasing:
            _forget_file_names(person)
            change_in_steps(lambda rows: rows.only("pk").delete(), theirs)
        else:
            change_in_steps(lambda rows: rows.update(crop=None), theirs.filter(crop__isnull=False))

    def remove_face(self, person: Person) -> None:
        Recognition.objects.filter(person=person, crop__isnull=False).update(crop=None)
        Recognition.objects.filter(nearest=person).update(crop=None, nearest=None)


def _forget_file_names(person: Person) -> None:
    """A video or a stream may be named after them, and other people's entries show that name."""
    streams = Recognition.objects.filter(stream__gt="").values_list("stream", flat=True).distinct()
    for name in filter(
        Spellings(person.name).are_in, {*streams, *Video.objects.values_list("name", flat=True)}
    ):
        Video.objects.filter(name=name).update(name="")
        change_in_steps(lambda rows: rows.update(stream=""), Recognition.objects.filter(stream=name))
