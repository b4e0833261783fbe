"""Each person's accepted captures: those that are live now, and those that will be after a retraining."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta

from core.clock.deadlines import recent
from core.storage.steps import chunks
from enrollment.models import ACCEPTED_STATES, Batch, Capture, State

SITTING = timedelta(minutes=10)  # API photos this close together count as one enrollment


@dataclass
class EnrolledFace:
    """One person's accepted captures."""

    person_id: int
    captures: list[Capture] = field(default_factory=list)
    replacing_batch: int = 0  # the id of a batch that will replace all earlier batches, or 0

    @property
    def live(self) -> list[Capture]:
        return [capture for capture in self.captures if capture.live]

    @property
    def proposed(self) -> list[Capture]:
        """The captures that they will have once the new ones go live."""
        return [capture for capture in self.captures if capture.batch_id >= self.replacing_batch]

    @property
    def new(self) -> list[Capture]:
        return [capture for capture in self.proposed if not capture.live]

    def is_tentative(self) -> bool:
        """Whether their live captures may have been too few to reveal that they are enrolled twice.

        That is so if none is frontal, or if all came through the API within the last `SITTING`.
        """
        if not any(capture.frontal for capture in self.live):
            return True
        batches = Batch.objects.filter(pk__in={capture.batch_id for capture in self.captures})
        return not batches.exclude(source=Batch.Source.API, created_at__range=recent(SITTING)).exists()

    def take_back(self) -> None:
        """Treat all their captures as new, so that a hold also covers those that are live.

        Nothing is saved.
        """
        for capture in self.captures:
            capture.state = State.HELD


def enrolled_faces(person_ids: Collection[int] | None = None) -> dict[int, EnrolledFace]:
    """For these people, with or without captures; by default for all who have some."""
    accepted = Capture.objects.filter(state__in=ACCEPTED_STATES).only("person_id", "batch_id", "state", "yaw")
    parts = (
        [accepted] if person_ids is None else [accepted.filter(person__in=ids) for ids in chunks(person_ids)]
    )
    captures = [capture for part in parts for capture in part]
    # Read after the captures, since the review that accepts a batch may also clear its `replaces`.
    replacing = set(Batch.objects.filter(replaces=True).values_list("pk", flat=True))
    faces = {person_id: EnrolledFace(person_id) for person_id in person_ids or ()}
    for capture in captures:
        face = faces.setdefault(capture.person_id, EnrolledFace(capture.person_id))
        face.captures.append(capture)
        if capture.batch_id in replacing:
            face.replacing_batch = max(face.replacing_batch, capture.batch_id)
    return faces


def enrolled_face(person_id: int) -> EnrolledFace:
    return enrolled_faces([person_id])[person_id]
