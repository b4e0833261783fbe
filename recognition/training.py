"""Training a gallery from the stored captures, and publishing it as the new version."""

import logging
from collections import defaultdict

from django.db import transaction
from django.utils import timezone

from core.jobs.queue import NotYet
from core.models import Site
from core.storage.steps import chunks
from enrollment.faces import EnrolledFace, enrolled_faces
from enrollment.features import samples_of
from enrollment.models import Capture
from enrollment.people.models import Person
from enrollment.review import showing
from enrollment.settling import settle
from recognition.models import GalleryChange, GalleryState, StoredGallery, new_stamp
from vision.consistency import duplicate_of
from vision.decisions import Matcher
from vision.methods.base import CannotTrainError, Gallery, Method, Sample
from vision.storage import StoredFormatError, pack_gallery, unpack_gallery
from vision.thresholds import default_threshold

logger = logging.getLogger(__name__)


def stored_gallery(method: Method, version: str) -> Gallery | None:
    """None if it is gone, damaged or of another format."""
    packed = StoredGallery.objects.filter(pk=version).values_list("packed", flat=True).first()
    try:
        return None if packed is None else unpack_gallery(method, packed)
    except StoredFormatError as error:
        logger.warning("%s", error)
        return None


class Retraining:
    """Brings the gallery up to date with `changes`. Searches use the old one until `publish` commits."""

    def __init__(self, method: Method, state: GalleryState, changes: list[GalleryChange]) -> None:
        self.method, self.state, self.changes = method, state, changes
        self.changed = {change.person_id for change in changes if change.person_id}
        whole = state.method != method.name or any(change.person_id is None for change in changes)
        self.base = stored_gallery(method, state.version) if method.incremental and not whole else None
        self.faces = enrolled_faces(self.changed) | ({} if self.base else enrolled_faces())
        self.samples = samples_of(method, (c for face in self.faces.values() for c in face.captures))
        self.held: dict[int, int] = {}

    def run(self) -> None:
        try:
            gallery = self._train()
            self.held = self._find_duplicates(gallery)
            self._publish(self._train() if self.held else gallery)
        except CannotTrainError:
            if self.state.method not in ("", self.method.name):
                self._abandon_switch()
            else:
                # The old gallery may hold someone who has been erased, so it cannot stay.
                self._publish(self.method.fit({}), untrainable=self.method.name)

    def _train(self) -> Gallery:
        samples = {
            person: self._samples(face.proposed if self._goes_live(person) else face.live)
            for person, face in self.faces.items()
        }
        if self.base:
            return self.method.update(self.base, samples)
        return self.method.fit({person: found for person, found in samples.items() if found})

    def _goes_live(self, person: int) -> bool:
        return person in self.changed and person not in self.held

    def _samples(self, captures: list[Capture]) -> list[Sample]:
        return [self.samples[capture.pk] for capture in captures if capture.pk in self.samples]

    def _find_duplicates(self, gallery: Gallery) -> dict[int, int]:
        """Who must be held, and for whom. Of two who arrive together, it is the later one."""
        arriving = {person: self.faces[person] for person in self.changed if self.faces[person].new}
        threshold = default_threshold(self.method.name, len(gallery.people))
        confirmed = _confirmed_look_alikes()
        held: dict[int, int] = {}
        for face in sorted(arriving.values(), key=_seniority, reverse=True):
            person, samples = face.person_id, self._samples(face.new)
            if person in held or not samples:
                continue
            matcher = Matcher(self.method, gallery, threshold, frozenset([*confirmed[person], *held]))
            if match := duplicate_of(matcher, person, samples):
                other = arriving.get(match.person)
                if other and _seniority(other) > _seniority(face) and not other.live:
                    held[match.person] = person
                else:
                    held[person] = match.person
                    if self._went_live_too_soon(face, matcher):
                        face.take_back()
        return held

    def _went_live_too_soon(self, face: EnrolledFace, matcher: Matcher) -> bool:
        """A photo that came first may have matched nobody. A different face of their own stays live."""
        return bool(
            face.is_tentative()
            and duplicate_of(matcher, face.person_id, self._samples(face.captures))
            and showing(face.new, face.live)
        )

    def _publish(self, gallery: Gallery, untrainable: str = "") -> None:
        packed, version = pack_gallery(self.method, gallery), new_stamp()
        switched = self.state.method != self.method.name
        with transaction.atomic():
            # People are locked before the state, as an erasure does it, so the two cannot deadlock.
            settle({person: self.faces[person] for person in self.changed}, self.held)
            if not GalleryState.objects.filter(version=self.state.version).update(
                method=self.method.name,
                version=version,
                trained_at=timezone.now(),
                untrainable=untrainable,
                **({"custom_threshold": None} if switched else {}),
            ):
                raise NotYet  # another retraining was first: start again from its result
            StoredGallery.objects.all().delete()
            StoredGallery.objects.create(version=version, packed=packed)
            for ids in chunks(change.pk for change in self.changes):
                GalleryChange.objects.filter(pk__in=ids).delete()

    def _abandon_switch(self) -> None:
        with transaction.atomic():
            Site.objects.filter(method=self.method.name).update(method=self.state.method)
            GalleryState.change(untrainable=self.method.name)
            GalleryChange.objects.filter(pk__in=[c.pk for c in self.changes if not c.person_id]).delete()
        raise NotYet  # the other changes are still to be trained, with the old method


def _seniority(face: EnrolledFace) -> tuple[bool, int]:
    return not face.live, face.new[0].pk


def _confirmed_look_alikes() -> dict[int, list[int]]:
    found = defaultdict(list)
    for person, other in Person.distinct_from.through.objects.values_list("from_person", "to_person"):
        found[person].append(other)
    return found
