"""What enrollment tells the apps above it. All are sent inside the change's transaction."""

from django.dispatch import Signal

captures_accepted = Signal()  # person_id, priority: these may now go live
captures_removed = Signal()  # person_id: what was trained on them must go
enrolled = Signal()  # person_ids: new captures of theirs have gone live
activation_changed = Signal()  # person, was_deactivated_at
