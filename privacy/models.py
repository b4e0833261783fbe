from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import Singleton
from enrollment.people.models import Person

WARNING_DAYS = 30


def _days(label: Any, default: int, help_text: Any, least: int = 1) -> "models.SmallIntegerField[int, int]":
    limits = [MinValueValidator(least), MaxValueValidator(3650)]
    return models.SmallIntegerField(label, default=default, validators=limits, help_text=help_text)


class Retention(Singleton):
    crop_days = _days(_("faces in the history"), 14, _("The entry stays, without its picture."))
    history_days = _days(_("history entries"), 180, _("Each recognition, with its time and distance."))
    abandoned_days = _days(
        _("abandoned enrollments"), 30, _("Rejected captures, and held ones that nobody decided on.")
    )
    unused_face_days = _days(
        _("faces of people who no longer come"),
        365,
        _("Counted from when they were last seen. Operators are warned 30 days ahead."),
        least=2 * WARNING_DAYS,
    )

    def __str__(self) -> str:
        return "retention periods"


class FormerRecord(models.Model):
    """The identity of a record that was merged into this person.

    An older backup still has both records, so an erasure must name both in the record of removals.
    """

    person = models.ForeignKey(Person, models.CASCADE, related_name="former_records")
    mark = models.CharField(max_length=60)

    def __str__(self) -> str:
        return self.mark


class FaceUse(models.Model):
    """When an enrolled person was last seen. The history cannot tell, since its entries expire."""

    person = models.OneToOneField(Person, models.CASCADE, primary_key=True, related_name="face_use")
    last_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True, db_index=True)  # set when the warning starts

    def __str__(self) -> str:
        return f"use of face {self.pk}"
