from typing import Any

from django.db.models import Subquery
from django.dispatch import receiver

from enrollment import signals
from enrollment.models import Capture, Invitation


@receiver(signals.face_changed)
def spend_invitation(person_id: int, **kwargs: Any) -> None:
    """An enrollment is complete when its captures are accepted, whether or not the page is still open."""
    enrolled = Capture.objects.filter(person=person_id, replaces=True, status=Capture.Status.ACCEPTED)
    latest = Subquery(enrolled.order_by("-created_at").values("created_at")[:1])
    Invitation.objects.filter(person=person_id, created_at__lte=latest).delete()
