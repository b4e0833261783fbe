from django.db import models
from django.utils import timezone

from core.models import Singleton


class ClockState(Singleton):
    trusted_at = models.DateTimeField(default=timezone.now)  # when the clock was last believed
    jumped_to = models.DateTimeField(null=True)  # what the clock said when it was first doubted

    def __str__(self) -> str:
        return "the clock"
