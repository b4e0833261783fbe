"""What becomes of a person in the Lab's findings."""

from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, Rows
from recognition.lab.models import Confusion


class Data(PersonalData):
    rows = [Rows(Confusion, OnMerge.LEAVE), Rows(Confusion, OnMerge.LEAVE, "other", exported=False)]

    def remove_face(self, person: Person) -> None:
        for rows in self.rows:
            rows.of(person).delete()
