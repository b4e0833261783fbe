"""Each film is watched twice, with half of its people left out of the gallery each time."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from research.evaluation.progress import spread
from research.evaluation.rates import Rate, measure_rate
from research.evaluation.video.films import Film, Walk, frames
from vision.decisions import Matcher
from vision.faces import Box
from vision.tracking import Tracker, Visit
from vision.video import RATE, Frame

SLACK = 0.5  # seconds by which a visit may outlast its person


class Told(NamedTuple):
    person: int | None
    start: float
    end: float


class Trial(NamedTuple):
    """A true visit, and what the tracker made of it."""

    walk: Walk
    is_stranger: bool
    told: list[Told]

    @property
    def names(self) -> set[int]:
        return {visit.person for visit in self.told if visit.person is not None}

    @property
    def is_one_visit(self) -> bool:
        """Neither missed, nor told in parts, nor run into someone else's."""
        first, last = self.walk.start - SLACK, self.walk.end + SLACK
        return len(self.told) == 1 and first <= self.told[0].start and self.told[0].end <= last


def measure_films(everyone: Matcher, films: Sequence[Film], label: str = "Watching") -> dict[str, Rate]:
    """Shares of the true visits."""
    trials = [trial for some in spread(lambda film: _trials(everyone, film), films, label) for trial in some]
    members = [trial for trial in trials if not trial.is_stranger]
    return {
        "named": measure_rate((t.walk.person, t.walk.person in t.names) for t in members),
        "wrong_names": measure_rate((t.walk.person, bool(t.names - {t.walk.person})) for t in members),
        "strangers_named": measure_rate((t.walk.person, bool(t.names)) for t in trials if t.is_stranger),
        "found": measure_rate((t.walk.person, bool(t.told)) for t in trials),
        "one_visit": measure_rate((t.walk.person, t.is_one_visit) for t in trials),
    }


def _trials(everyone: Matcher, film: Film) -> list[Trial]:
    method, shown, trials = everyone.method, list(frames(film)), []
    for strangers in (film[::2], film[1::2]):
        gallery = method.update(everyone.gallery, {walk.person: [] for walk in strangers})
        matcher = Matcher.balanced(method, gallery)
        trials += [
            Trial(walk, walk in strangers, told) for walk, told in _watch(matcher, film, shown).items()
        ]
    return trials


def _watch(matcher: Matcher, film: Film, shown: list[Frame]) -> dict[Walk, list[Told]]:
    """A visit is told of whoever its best view shows, and of whoever else it followed for more than SLACK."""
    tracker, visits, followed = Tracker(matcher), [], []
    for frame in shown:
        visits += tracker.see(frame.photo, frame.time)
        followed += [(visit, frame.time, _walk_at(film, frame.time, visit.box)) for visit in tracker.in_view]
    visits += tracker.finish()
    counts = Counter((_whole(v), walk) for v, time, walk in followed if time <= _whole(v).end)
    return {
        walk: [
            Told(visit.person, visit.start, visit.end)
            for visit in visits
            if counts[visit, walk] > SLACK * RATE
            or walk is _walk_at(film, visit.best.time, visit.best.face.box)
        ]
        for walk in film
    }


def _whole(visit: Visit) -> Visit:
    return _whole(visit.absorbed_by) if visit.absorbed_by else visit


def _walk_at(film: Film, time: float, box: Box) -> Walk | None:
    gaps = {walk: abs(walk.centre(time) - box.centre) for walk in film if walk.start <= time < walk.end}
    covering = [walk for walk, gap in gaps.items() if gap < walk.side / 3]
    return covering[-1] if covering else min(gaps, key=gaps.__getitem__, default=None)
