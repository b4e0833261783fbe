"""A lock that `serve` holds, so that a restore can tell that the site is running."""

from functools import cache

from django.conf import settings
from filelock import BaseFileLock, FileLock


@cache
def serving_lock() -> BaseFileLock:
    return FileLock(settings.DATA_DIR / "serve.lock", timeout=0, thread_local=False)
