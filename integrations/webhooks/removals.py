"""A restore does not bring back a deleted webhook, which would be sent names again."""

from core.backup import removals
from integrations.webhooks.models import Webhook

removals.track_deletions(Webhook, "webhook", "Webhooks deleted again", "url")
