"""What enrollment tells the apps above it. All are sent inside the change's transaction."""

from django.dispatch import Signal

face_changed = Signal()  # person_id, priority: their accepted captures are different
enrolled = Signal()  # person_ids: new captures of theirs have gone live
activation_changed = Signal()  # person, was_deactivated_at
