"""Noticing that a kiosk or camera has gone down, or has come back."""

from collections.abc import Mapping
from typing import Any, ClassVar

from django.apps import apps
from django.db import models, transaction
from django.utils import timezone

from attendance.models import Device
from devices import signals


class Watched(models.Model):
    """A kiosk or a camera."""

    kind: ClassVar[str]
    name: str

    device = models.OneToOneField(Device, models.PROTECT, editable=False, related_name="+")
    down_since = models.DateTimeField(null=True, editable=False)  # when it was reported as down

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if self.device_id is None:
            self.device = Device.objects.create(name=self.name)
        super().save(**options)

    def update_device(self, form_data: Mapping[str, Any]) -> None:
        """Copies the name and the place to its `Device`. A site with one place has no `place` in the form."""
        fields = {name: form_data[name] for name in ("name", "place") if name in form_data}
        Device.objects.filter(pk=self.device_id).update(**fields)

    @property
    def works(self) -> bool | None:
        """Whether it is working. None if it is not expected to, such as a kiosk that is not paired."""
        raise NotImplementedError


def all_watched() -> list[Watched]:
    kinds = [model for model in apps.get_models() if issubclass(model, Watched)]
    return [row for kind in kinds for row in kind._default_manager.select_related("device__place")]


def report_changes() -> None:
    for watched in all_watched():
        works = watched.works
        if (works is False) == (watched.down_since is not None):
            continue
        row = type(watched)._default_manager.filter(pk=watched.pk, down_since=watched.down_since)
        watched.down_since = timezone.now() if works is False else None
        with transaction.atomic():
            if row.update(down_since=watched.down_since) and works is not None:
                signals.health_changed.send(None, watched=watched, up=works)
