"""What attendance tells its listeners. The first two are sent inside the change's transaction."""

from django.dispatch import Signal

stored = Signal()  # check_ins: one or more, all in one direction
voided = Signal()  # check_in; a correction or a swap sends this, then `stored` for the replacement

# Asked before a period is closed, with `request` and `period`. A receiver returns a `Matter` or None.
collect_unsettled = Signal()
