"""What becomes of the traces that a person leaves outside their own rows, and in backups."""

from django.db.models import Q

from core.once.submissions import forget_replies
from core.storage.steps import change_in_steps
from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows
from privacy.models import FaceUse, FormerRecord
from privacy.removals import erased_person, mark, withdrawn_consent
from privacy.scrubbing import request_scrub
from recognition.models import Recognition

UNKNOWN_FACES = Q(person=None, crop__isnull=False)  # any of these may show the person, unrecognised


class Data(PersonalData):
    rows = [Rows(FaceUse, OnMerge.LEAVE), Rows(FormerRecord, OnMerge.MOVE)]
    card = "privacy/person_card.html"

    def merge(self, source: Person, target: Person) -> None:
        for each in (source, target):  # the target too, since the merge may change its `created_at`
            target.former_records.get_or_create(mark=mark(each.pk, each.created_at))

    def withdraw(self, person: Person) -> None:
        given = person.consents.filter(withdrawn_at=None)
        withdrawn_consent.record(*(mark(consent.pk, consent.given_at) for consent in given))

    def erase(self, person: Person) -> None:
        former = person.former_records.values_list("mark", flat=True)
        erased_person.record(mark(person.pk, person.created_at), *former)
        forget_replies()

    def thin_out(self, person: Person, erasing: bool) -> None:
        change_in_steps(lambda rows: rows.update(crop=None), Recognition.objects.filter(UNKNOWN_FACES))

    def remove_face(self, person: Person) -> None:
        FaceUse.objects.filter(pk=person.pk).delete()
        Recognition.objects.filter(UNKNOWN_FACES).update(crop=None)
        request_scrub()
