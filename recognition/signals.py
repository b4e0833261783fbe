"""What recognition tells its listeners."""

from django.dispatch import Signal

# entry: a history entry that is new, or whose result has changed. Sent inside the transaction that stores it.
recorded = Signal()
