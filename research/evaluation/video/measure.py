"""Each film is watched twice, with half of its people left out of the gallery each time."""

from collections import Counter
from collections.abc import Sequence

from research.evaluation.trials import default_matcher
from research.evaluation.video.films import Film, Walk, frames
from vision.decisions import Matcher
from vision.methods.base import Method, SamplesByPerson
from vision.thresholds import default_threshold
from vision.tracking import Tracker, Visit
from vision.video import Frame

SLACK = 0.5  # seconds by which a visit may outlast its person


def count_visits(method: Method, samples: SamplesByPerson, films: Sequence[Film]) -> Counter[str]:
    """How many true visits were of "enrolled" people and of "strangers", and what became of them."""
    everyone, counts = default_matcher(method, samples), Counter[str]()
    for film in films:
        shown = list(frames(film))
        for strangers in (film[::2], film[1::2]):
            gallery = method.update(everyone.gallery, {walk.person: [] for walk in strangers})
            matcher = Matcher(method, gallery, default_threshold(method.name, len(gallery.people)))
            seen = _watch(matcher, film, shown)
            for walk in film:
                counts.update(_outcomes(walk, seen[walk], walk in strangers))
    return counts


def _watch(matcher: Matcher, film: Film, shown: list[Frame]) -> dict[Walk, list[Visit]]:
    seen: dict[Walk, list[Visit]] = {walk: [] for walk in film}
    for visit in Tracker(matcher).watch(shown):
        time, centre = visit.best.time, visit.best.face.box.centre
        there = [walk for walk in film if walk.start <= time < walk.end]
        covering = [walk for walk in there if abs(walk.centre(time) - centre) < walk.side / 3]
        seen[covering[-1] if covering else min(there, key=lambda w: abs(w.centre(time) - centre))].append(
            visit
        )
    return seen


def _outcomes(walk: Walk, visits: list[Visit], is_stranger: bool) -> list[str]:
    names = {visit.person for visit in visits} - {None}
    facts = {
        "strangers" if is_stranger else "enrolled": True,
        "strangers named": is_stranger and bool(names),
        "named": not is_stranger and walk.person in names,
        "named wrongly": not is_stranger and bool(names - {walk.person}),
        "told as several": len(visits) > 1,
        "run into another's": any(v.start < walk.start - SLACK or v.end > walk.end + SLACK for v in visits),
    }
    return [fact for fact, holds in facts.items() if holds]
