"""From frames to visits.

A track follows a face by its position, which is cheap. Now and then the face is embedded, which is called a
view. Views decide which visit a track belongs to, and so its name.
"""

from collections.abc import Iterable, Iterator, Sequence

from vision.decisions import Matcher
from vision.faces import Box, Face
from vision.images import Photo
from vision.pipeline import MAX_FACES, Sighting, sample_face
from vision.quality import assess
from vision.tracking.scout import LIKELY, Area, Scout
from vision.tracking.tracks import Track, pair
from vision.tracking.visits import Shot, Visit
from vision.video import RATE, Frame

OUT_OF_VIEW = 2.0  # seconds
SMALLEST = 24  # pixels
# An unnamed visit is dropped if it lasts under GLIMPSE seconds, or under INTERRUPTION if its track was split.
GLIMPSE, INTERRUPTION = 0.3, 1.0
WHOLE_PICTURE = Area()


class Tracker:
    """Give it about `RATE` frames a second. Its memory depends only on the faces in view. For one thread."""

    def __init__(
        self, matcher: Matcher, area: Area = WHOLE_PICTURE, out_of_view: float = OUT_OF_VIEW
    ) -> None:
        self.area = area
        self._matcher = matcher
        self._out_of_view = out_of_view - 0.5 / RATE
        self._scout = Scout()
        self._tracks: list[Track] = []
        self._visits: list[Visit] = []

    @property
    def matcher(self) -> Matcher:
        return self._matcher

    @matcher.setter
    def matcher(self, new: Matcher) -> None:
        """May be set before every frame.

        A change of method drops all visits, whose features no longer fit.
        """
        old, self._matcher = self._matcher, new
        if new.method.name != old.method.name:
            self.finish()
        elif new.gallery is not old.gallery or (new.hidden, new.threshold) != (old.hidden, old.threshold):
            for visit in self._visits:
                visit.decide(new)

    @property
    def in_view(self) -> list[Visit]:
        """The visits of the last frame, the largest face first."""
        return sorted((v for v in self._visits if v.missed is None), key=lambda visit: -visit.box.area)

    def watch(self, frames: Iterable[Frame]) -> Iterator[Visit]:
        """Every visit in a video, as each ends."""
        for frame in frames:
            yield from self.see(frame.photo, frame.time)
        yield from self.finish()

    def see(self, photo: Photo, time: float, sightings: Sequence[Sighting] | None = None) -> list[Visit]:
        """Take the next frame, and return the visits that have ended. `time` is in seconds, and only rises.

        A caller that has identified the frame already passes its `sightings`.
        """
        ended = self._end([v for v in self._visits if v.missed is not None and self._gone(v.missed, time)])
        self._tracks = [t for t in self._tracks if t.in_view or not self._gone(t.seen, time)]
        if sightings is None:
            shots = self._search(photo, time)
        else:
            tracks = self._follow(photo, time, [sighting.face for sighting in sightings], [])
            shots = {tracks[s.face]: Shot.of(time, photo, s.face, s.problem, s.sample) for s in sightings}
        self._assign(shots)
        self._undo_splits(shots)
        self._extend(time)
        self._one_visit_per_name()
        return ended

    def finish(self) -> list[Visit]:
        """End every visit, because the video has ended or the camera is down."""
        self._scout, self._tracks = Scout(), []
        return self._end(self._visits)

    def _gone(self, since: float, time: float) -> bool:
        return time - since >= self._out_of_view

    def _end(self, visits: list[Visit]) -> list[Visit]:
        self._visits = [visit for visit in self._visits if visit not in visits]
        self._tracks = [track for track in self._tracks if track.visit not in visits]
        for visit in visits:
            visit.person, visit.split_from = visit.decision.person, None
        return [visit for visit in visits if visit.person or _is_another_face(visit)]

    def _search(self, photo: Photo, time: float) -> dict[Track, Shot]:
        """Move the tracks, and take a view of those that need one."""
        expected = [track.expected(time) for track in self._tracks]
        found = self._scout.find(self._matcher.method.detector, photo, time, self.area, expected)
        still = [t for t in self._tracks if t.in_view and not self._scout.changed(t.face.box)]
        area = self.area.within(photo)
        faces = [
            face
            for face in found[:MAX_FACES]
            if area.holds(face.box.centre) and not any(_same_face(face.box, t.face.box) for t in still)
        ]
        self._follow(photo, time, faces, still)
        shots: dict[Track, Shot] = {}
        for track in self._tracks:
            weak = track.face.confidence < LIKELY and track not in still
            if track.in_view and (weak or track.wants_view(time)):
                self._shoot(photo, track, shots)
        # If a view fits another track's visit, the two tracks may have swapped, so check that one too.
        strays = [shot for track, shot in shots.items() if self._fit(track, shot, track.visit) < 1]
        for track in self._tracks:
            if (
                track.in_view
                and track not in shots
                and any(self._fit(None, s, track.visit) >= 1 for s in strays)
            ):
                self._shoot(photo, track, shots)
        self._tracks = [track for track in self._tracks if track.visit or track in shots]
        return shots

    def _follow(self, photo: Photo, time: float, faces: list[Face], still: list[Track]) -> dict[Face, Track]:
        moving = [track for track in self._tracks if track not in still]
        pairs = pair(moving, faces, time)
        tracks = {}
        for face in faces:
            track, contested = pairs.get(face) or (Track(face, time), False)
            track.move(photo, face, time, contested)
            tracks[face] = track
        for track in moving:
            track.in_view = track in tracks.values()
        for track in still:
            track.stay(time)
        self._tracks += [track for face, track in tracks.items() if face not in pairs]
        return tracks

    def _shoot(self, photo: Photo, track: Track, shots: dict[Track, Shot]) -> None:
        method = self._matcher.method
        face = method.detector.refine(photo, track.face)
        others = [shot.face.box for shot in shots.values()]
        others += [t.face.box for t in self._tracks if t is not track and t.in_view and not t.doubted]
        if not face or any(_same_face(face.box, box) for box in others):
            track.in_view = False
            return
        quality = assess(photo, face, SMALLEST)
        sample = None if quality.problem else sample_face(method, photo, face, quality)
        shots[track] = Shot.of(track.seen, photo, face, quality.problem, sample)

    def _fit(
        self,
        track: Track | None,
        shot: Shot,
        visit: Visit | None,
        name: int | None = None,
        *,
        wary: bool = False,
    ) -> float:
        if not visit:
            return 0
        followed = track is not None and track.visit is visit
        steady = track is not None and track.steady
        if not shot.sample:
            return float(followed and not (track and track.doubted and visit.pool))
        return visit.fit(self._matcher, shot.sample, name, followed=followed, steady=steady, wary=wary)

    def _assign(self, shots: dict[Track, Shot]) -> None:
        """Each view goes to the visit that it fits best, or to a new one."""
        held = [t.visit for t in self._tracks if t.in_view and t not in shots]
        free = [visit for visit in self._visits if visit not in held]
        names = {t: self._matcher.decide([s.sample]).person for t, s in shots.items() if s.sample and free}
        fits = [
            (self._fit(t, shot, v, names.get(t), wary=True), t, v) for t, shot in shots.items() for v in free
        ]
        chosen: dict[Track, Visit] = {}
        for fit, track, visit in sorted(fits, key=lambda each: -each[0]):
            if fit >= 1 and track not in chosen and visit not in chosen.values():
                chosen[track] = visit
        for track, shot in shots.items():
            if track in chosen or shot.sample or not track.visit:
                self._give(track, shot, chosen.get(track))

    def _give(self, track: Track, shot: Shot, visit: Visit | None) -> None:
        last, first = track.jump_times
        if not visit:
            visit = Visit(first, shot.time, shot.face.box, shot, shot, split_from=track.visit)
            self._visits.append(visit)
        if track.visit and track.visit is not visit:
            track.visit.split = visit.split = True
            track.visit.end = max(min(track.visit.end, last), track.visit.start)
        for other in self._tracks:
            if other is not track and other.visit is visit:
                other.doubted = True
        visit.add(self._matcher, shot)
        track.confirm(visit)

    def _undo_splits(self, shots: dict[Track, Shot]) -> None:
        """Joins two visits again if a later view matches the first: a hand or a jerk can look like a cut."""
        for track, shot in shots.items():
            visit, earlier = track.visit, track.visit and track.visit.split_from
            if not (visit and earlier and shot.sample and earlier in self._visits):
                continue
            if any(other.in_view and other.visit is earlier for other in self._tracks):
                visit.split_from = None  # both show at once
                continue
            name = visit.decision.person
            if earlier.fit(self._matcher, shot.sample, name, followed=True, steady=False) < 1:
                continue
            if name == earlier.decision.person:
                self._join(earlier, visit)
            else:  # a look-alike must not share the name
                (earlier if name else visit).unproven = True

    def _join(self, first: Visit, part: Visit) -> None:
        first.absorb(self._matcher, part)
        self._visits.remove(part)
        for track in self._tracks:
            if track.visit is part:
                track.visit = first

    def _extend(self, time: float) -> None:
        boxes = {track.visit: track.face.box for track in self._tracks if track.in_view and not track.doubted}
        for visit in self._visits:
            if visit in boxes:
                visit.end, visit.box, visit.missed = time, boxes[visit], None
            elif visit.missed is None:
                visit.missed = time

    def _one_visit_per_name(self) -> None:
        """Joins visits that have the same name.

        If both are in view at once, only the closer keeps the name.
        """
        named: dict[int, Visit] = {}
        for visit in list(self._visits):
            if (person := visit.decision.person) is None:
                continue
            if (first := named.setdefault(person, visit)) is visit:
                continue
            if first.missed is None and visit.missed is None:
                named[person], further = sorted((first, visit), key=lambda v: v.decision.distance or 0)
                further.give_up_name(self._matcher)
            else:
                self._join(first, visit)


def _is_another_face(nameless: Visit) -> bool:
    least = INTERRUPTION if nameless.split else GLIMPSE
    return not nameless.unproven and nameless.end - nameless.start >= least


def _same_face(one: Box, other: Box) -> bool:
    return one.shared_area(other) > 0.6 * min(one.area, other.area)
