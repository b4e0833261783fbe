from typing import Any

from django.dispatch import receiver

from core.backup.models import backup_failed
from devices.health import Watched
from devices.signals import health_changed
from integrations.mail import outbox
from integrations.mail.models import Mail


@receiver(health_changed)
def tell_of_silent_device(watched: Watched, up: bool, **kwargs: Any) -> None:
    if not up:
        outbox.alert(Mail.Kind(watched.kind), watched.name)


@receiver(backup_failed)
def tell_of_failed_backup(error: str, **kwargs: Any) -> None:
    outbox.alert(Mail.Kind.BACKUP_FAILED, error)
