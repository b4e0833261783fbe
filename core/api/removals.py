"""Revoked keys in the record of removals."""

from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from core.api.models import ApiKey
from core.backup import removals


@removals.kind("key", "Keys revoked again")
def revoked_key(token_hash: str) -> bool:
    return ApiKey.objects.filter(token_hash=token_hash).delete()[0] > 0


@receiver(post_delete, sender=ApiKey)
def record_revoked_key(instance: ApiKey, **kwargs: Any) -> None:
    revoked_key.record(instance.token_hash)
