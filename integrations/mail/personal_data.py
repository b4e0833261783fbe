from enrollment.people.registry import OnMerge, PersonalData, Rows
from integrations.mail.models import Mail


class Data(PersonalData):
    rows = [Rows(Mail, OnMerge.LEAVE)]
