"""A restore does not bring back a link that was replaced or revoked."""

from attendance.my_hours.models import HoursLink
from core.backup import removals

removals.track_secrets(HoursLink, "hours-link", "My hours links revoked again")
