from django.db import models
from django.utils.translation import gettext_lazy as _


class Doubt(models.TextChoices):
    """Why an entry may not be what it seems. The first four are those of `vision.liveness.Sign`."""

    LOOKS_FAKE = "looks_fake", _("Looks like a screen or a print")
    ROOM_HIDDEN = "room_hidden", _("The room was hidden")
    EARLY_TURN = "early_turn", _("The head turned before it was asked")
    FAILED_ATTEMPTS = "failed_attempts", _("Followed failed attempts")
    CLOCK_CHANGED = "clock_changed", _("The tablet's clock was changed while it was offline")


def describe(doubts: list[str]) -> str:
    return "; ".join(str(Doubt(doubt).label) for doubt in doubts)
