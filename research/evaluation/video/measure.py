"""Each film is watched twice, with half of its people left out of the gallery each time."""

from collections.abc import Sequence
from typing import NamedTuple

from research.evaluation.progress import spread
from research.evaluation.rates import Rate, measure_rate
from research.evaluation.video.films import Film, Walk, frames
from vision.decisions import Matcher
from vision.thresholds import default_threshold
from vision.tracking import Tracker
from vision.video import Frame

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
        matcher = Matcher(method, gallery, default_threshold(method.name, len(gallery.people)))
        trials += [Trial(walk, walk in strangers, told) for walk, told in _watch(matcher, film, shown).items()]
    return trials


def _watch(matcher: Matcher, film: Film, shown: list[Frame]) -> dict[Walk, list[Told]]:
    """A visit belongs to whoever its best view shows."""
    seen: dict[Walk, list[Told]] = {walk: [] for walk in film}
    for visit in Tracker(matcher).watch(shown):
        time, centre = visit.best.time, visit.best.face.box.centre
        gaps = {walk: abs(walk.centre(time) - centre) for walk in film if walk.start <= time < walk.end}
        covering = [walk for walk, gap in gaps.items() if gap < walk.side / 3]
        shown_walk = covering[-1] if covering else min(gaps, key=gaps.__getitem__)
        seen[shown_walk].append(Told(visit.person, visit.start, visit.end))
    return seen
