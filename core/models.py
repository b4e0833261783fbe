from datetime import timedelta
from typing import Any, ClassVar, Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.management.utils import get_random_secret_key
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.clock.deadlines import is_recent
from core.tokens import digest, new_token


class Singleton(models.Model):
    """A table of one row, for settings that are changed on a page."""

    class Meta:
        abstract = True

    @classmethod
    def load(cls) -> Self:
        return next(iter(cls._default_manager.all()), None) or cls._default_manager.get_or_create(pk=1)[0]

    @classmethod
    def change(cls, **fields: Any) -> None:
        """Write only these fields, so that a page and a job never overwrite each other's changes."""
        cls.load()
        cls._default_manager.update(**fields)


class Secret(models.Model):
    """A row that is found by a token, which is shown once and stored only as a hash."""

    token_hash = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True

    @classmethod
    def issue(cls, **fields: Any) -> tuple[Self, str]:
        token = new_token()
        return cls._default_manager.create(token_hash=digest(token), **fields), token

    @classmethod
    def find(cls, token: str) -> Self | None:
        return next(iter(cls._default_manager.filter(token_hash=digest(token)).order_by()), None)


class OneUseLink(Secret):
    """A link that works once. It is spent when its action completes, and not when it is opened."""

    lifetime: ClassVar[timedelta]

    class Meta:
        abstract = True

    @classmethod
    def find(cls, token: str) -> Self | None:
        link = super().find(token)
        return link if link and is_recent(link.created_at, cls.lifetime) else None

    def spend(self) -> bool:
        """Call this in the action's transaction. False means that another request was first."""
        return type(self)._default_manager.filter(pk=self.pk).delete()[0] > 0


class Site(Singleton):
    name = models.CharField(_("site name"), max_length=80, default="Facesite")
    logo = models.BinaryField(default=b"")  # PNG
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    method = models.CharField(max_length=32, blank=True)  # the chosen one, which goes live after a retraining
    awaited_method = models.CharField(max_length=32, blank=True)  # to switch to when its model files arrive
    download_failure = models.TextField(blank=True)  # why the model files last failed to arrive
    signing_key = models.CharField(max_length=64, default=get_random_secret_key, editable=False)
    checklist_hidden = models.BooleanField(default=False, editable=False)
    worker_seen_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(settings.FIXED_TIME_ZONE or self.time_zone)


class Job(models.Model):
    """Work that is still to do. The row is the truth; a broker message only wakes a worker."""

    class Priority(models.IntegerChoices):
        CAMERA = 0  # someone is waiting at a screen
        NORMAL = 1
        BULK = 2
        BACKGROUND = 3  # upkeep, which /healthz does not count as pending

    task = models.CharField(max_length=120)
    argument = models.BigIntegerField(null=True)
    priority = models.SmallIntegerField(choices=Priority)
    scheduled_at = models.DateTimeField(default=timezone.now)  # when `due_at` was set
    due_at = models.DateTimeField(default=timezone.now)  # for a running job, when its lease ends
    running = models.BooleanField(default=False)
    tries = models.SmallIntegerField(default=0)
    failed = models.BooleanField(default=False)
    error = models.CharField(max_length=200, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["priority", "id"]),
            models.Index(fields=["task", "argument", "running", "priority"]),
            models.Index(fields=["task", "due_at"], condition=models.Q(running=True), name="job_running"),
        ]

    def __str__(self) -> str:
        return f"{self.task}({'' if self.argument is None else self.argument})"
