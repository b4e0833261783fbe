"""Telling an enrolled face that was missed from a stranger's."""

from vision.decisions import Decision, Matcher
from vision.thresholds import default_threshold

BENEFIT_OF_DOUBT = 1.3  # times the Balanced threshold


def furthest_miss(matcher: Matcher) -> float:
    return BENEFIT_OF_DOUBT * default_threshold(matcher.method.name, len(matcher.gallery.people))


def could_be(person_id: int, decision: Decision, matcher: Matcher) -> bool:
    return any(c.person == person_id and c.distance <= furthest_miss(matcher) for c in decision.candidates)
