"""Telling an enrolled face that was missed from a stranger's."""

from vision.decisions import Decision, Matcher

BENEFIT_OF_DOUBT = 1.3  # times the Balanced threshold


def furthest_miss(matcher: Matcher) -> float:
    return BENEFIT_OF_DOUBT * matcher.preset()


def could_be(person_id: int, decision: Decision, matcher: Matcher) -> bool:
    return any(c.person == person_id and c.distance <= furthest_miss(matcher) for c in decision.candidates)
