from tests.attendance.webhooks.receiver import receiver  # noqa: F401
