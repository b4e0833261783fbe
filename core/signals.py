"""How the site asks the apps above it, which it may not import."""

from dataclasses import dataclass

from django.dispatch import Signal

# `serve` is about to take requests.
starting = Signal()

# Sent with `request` for each operator page. A receiver returns a Notice or None, in one cheap query.
collect_notices = Signal()

# A receiver returns a dict of further keys for /healthz.
collect_health = Signal()

# Sent for /healthz in a transaction that is rolled back. A receiver tries what a check-in needs of the
# database, and lets its error through.
rehearse_check_in = Signal()


@dataclass(frozen=True)
class Notice:
    text: str
    url: str = ""
    action: str = ""
