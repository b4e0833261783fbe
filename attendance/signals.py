"""What attendance tells its listeners. Both are sent inside the change's transaction."""

from django.dispatch import Signal

stored = Signal()  # check_ins: one or more, all in one direction
voided = Signal()  # check_in; a correction or a swap sends this, then `stored` for the replacement
