import threading
from typing import Any

from django.dispatch import receiver

from core.signals import starting
from devices.cameras import child


@receiver(starting)
def run_cameras(cameras: bool = False, **kwargs: Any) -> None:
    if cameras:
        threading.Thread(target=child.keep_running, name="cameras", daemon=True).start()
