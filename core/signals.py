"""How the site asks the apps above it, which it may not import."""

from dataclasses import dataclass

from django.dispatch import Signal

# `serve` is about to take requests.
starting = Signal()

# Sent with `request` for each operator page. A receiver returns a Notice or None, in one cheap query.
collect_notices = Signal()

# A receiver returns a dict of further keys for /healthz.
collect_health = Signal()


@dataclass(frozen=True)
class Notice:
    text: str
    url: str = ""
    action: str = ""
