"""Nothing here points to a person. The next run clears the topics of whoever is gone."""

from enrollment.people.models import Person
from enrollment.people.registry import PersonalData
from integrations.mqtt.tasks import publish_soon


class Data(PersonalData):
    def merge(self, source: Person, target: Person) -> None:
        publish_soon()

    def erase(self, person: Person) -> None:
        publish_soon()
