from integrations.webhooks.models import new_message_id, new_secret

__all__ = ["new_message_id", "new_secret"]
