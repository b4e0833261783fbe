"""What enrollment tells the apps above it. All are sent inside the change's transaction."""

from django.dispatch import Signal

face_changed = Signal()  # person_id, priority: their accepted captures are different
face_removed = Signal()  # person_id: sent before a withdrawal or an erasure deletes anything
enrolled = Signal()  # person_ids: new captures of theirs have gone live
activation_changed = Signal()  # person, was_deactivated_at
merging = Signal()  # source, target: move what should survive, since `source` is about to be deleted
