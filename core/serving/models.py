from django.db import models
from django.utils import timezone


class HealthProbe(models.Model):
    """One row, which /healthz writes to learn whether the database takes writes."""

    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return "health probe"
