"""What a caller who is limited to groups is told of a face.

The face is judged against the whole gallery first. Against one class alone, a pupil of another class could
get the name of a look-alike.
"""

from dataclasses import replace

from core.accounts.limits import is_limited
from enrollment.people.models import Person
from vision.decisions import Decision, Outcome


def as_seen_by(caller: object, decision: Decision) -> Decision:
    """If the caller may not see the nearest person, the face is unknown and has no distance."""
    if not is_limited(caller) or not decision.candidates:
        return decision
    visible = Person.objects.visible_to(caller).names([one.person for one in decision.candidates])
    if decision.nearest not in visible:
        return Decision(Outcome.UNKNOWN)
    return replace(decision, candidates=[one for one in decision.candidates if one.person in visible])
