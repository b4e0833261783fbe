from integrations.webhooks.addresses import validate_url

__all__ = ["validate_url"]
