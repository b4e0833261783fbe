from datetime import timedelta

from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A form that was sent. While the row exists, the same submission is not carried out again."""

    REPLY_LIFETIME = timedelta(hours=1)
    LIFETIME = timedelta(days=30)  # longer than any login or link with which it could be sent again

    id = models.CharField(primary_key=True, max_length=64)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    finished = models.BooleanField(default=False)
    reply = models.BinaryField(null=True)  # encrypted by `Fingerprint.seal`

    def __str__(self) -> str:
        return f"submission {self.pk}"


class Turn(models.Model):
    """A lock that every process sees, and that holds no transaction open."""

    name = models.CharField(max_length=64, unique=True)
    taken_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"turn {self.pk}"
