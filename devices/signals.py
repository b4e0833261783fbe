"""What devices tell their listeners."""

from django.dispatch import Signal

# A kiosk or camera has gone down or come back. Sent once for each change, inside its transaction, with
# `watched` (the Kiosk or Camera, see `devices.health.Watched`) and `up`.
health_changed = Signal()
