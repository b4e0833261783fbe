"""How the site asks the apps above it, which it may not import."""

from django.dispatch import Signal

# `serve` is about to take requests.
starting = Signal()

# A receiver returns a dict of further keys for /healthz.
collect_health = Signal()

# Sent for /healthz in a transaction that is rolled back. A receiver tries what a check-in needs of the
# database, and lets its error through.
rehearse_check_in = Signal()
