from typing import Any

from django.dispatch import receiver

from devices.cameras.models import Camera
from integrations.mqtt.models import Broker, LastSeen
from recognition import signals
from recognition.models import Recognition


@receiver(signals.recorded)
def note_last_person(entry: Recognition, **kwargs: Any) -> None:
    if (entry.source, entry.result) != (Recognition.Source.CAMERA, Recognition.Result.RECOGNISED):
        return
    if Broker.in_use() and (camera := Camera.objects.filter(name=entry.source_name).first()):
        LastSeen.objects.update_or_create(device_id=camera.device_id, defaults={"recognition_id": entry.pk})
