"""What becomes of the deliveries that tell of a person."""

from enrollment.people.registry import OnMerge, PersonalData, Rows
from integrations.webhooks.models import Delivery


class Data(PersonalData):
    rows = [Rows(Delivery, OnMerge.MOVE)]
