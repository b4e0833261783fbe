"""Replaced and revoked links in the record of removals."""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from attendance.my_hours.models import HoursLink
from core.backup import removals


@removals.kind("hours-link", "My hours links revoked again")
def revoked_link(token_hash: str) -> bool:
    return HoursLink.objects.filter(token_hash=token_hash).delete()[0] > 0


@receiver(post_delete, sender=HoursLink)
def record_revoked_link(instance: HoursLink, **kwargs: Any) -> None:
    revoked_link.record(instance.token_hash)
