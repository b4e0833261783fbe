from tests.integrations.webhooks.receiver import receiver  # noqa: F401
