"""A restore does not bring back a revoked key."""

from core.api.models import ApiKey
from core.backup import removals

removals.track_secrets(ApiKey, "key", "Keys revoked again")
