from typing import Any

from django.conf import settings
from django.dispatch import receiver

from core.backup import removals
from core.signals import starting


@receiver(starting)
def keep_record_of_removals(**kwargs: Any) -> None:
    removals.repeat_owed()  # a restore may have been interrupted
    removals.save_in(settings.DATA_DIR)
