"""What becomes of the traces that a face leaves outside its own rows."""

from core.once.submissions import forget_replies
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows
from privacy.models import FaceUse
from privacy.scrubbing import request_scrub
from recognition.models import Recognition


class Data(PersonalData):
    rows = [Rows(FaceUse, OnMerge.LEAVE)]
    card = "privacy/person_card.html"

    def remove_face(self, person: Person) -> None:
        FaceUse.objects.filter(pk=person.pk).delete()
        # Any unknown face may be theirs, on a day when they were missed.
        Recognition.objects.filter(person=None, crop__isnull=False).update(crop=None)
        forget_replies()
        request_scrub()
