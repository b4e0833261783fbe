"""An attempt's one history entry. It is kept as a draft until the attempt ends, however that happens."""

from django.core import serializers

from core.web.problems import DOUBTED
from devices.kiosks.models import Kiosk
from recognition import history
from recognition.models import Recognition
from vision.decisions import Decision, Matcher, Outcome
from vision.hints import REMEDIES
from vision.images import Photo
from vision.liveness import Attempt, State, Step

PROBLEMS = {hint: problem.value for problem, hint in REMEDIES.items()}


def dump(entry: Recognition) -> str:
    return serializers.serialize("json", [entry])


def load(draft: str) -> Recognition | None:
    if not draft:
        return None
    entry = next(serializers.deserialize("json", draft)).object
    assert isinstance(entry, Recognition)
    return entry


def revise(
    draft: str,
    kiosk: Kiosk,
    matcher: Matcher,
    photo: Photo,
    before: Attempt,
    step: Step,
    keep_unknown: bool,
) -> Recognition | None:
    """The history entry after this frame, or None if the draft is unchanged and the attempt goes on."""

    def entry(decision: Decision, **more: object) -> Recognition:
        origin = history.Origin(Recognition.Source.KIOSK, kiosk.name)
        return history.entry(origin, matcher, decision, photo, step.face, keep_unknown, **more)

    if step.state is State.ACCEPTED:
        return entry(Decision(Outcome.RECOGNISED, step.person, step.distance))
    baseline = step.attempt.baseline
    doubted = DOUBTED if step.doubts or step.attempt.doubts else ""
    if baseline and baseline.person != before.person:
        named = Decision(Outcome.RECOGNISED, baseline.person, baseline.distance)
        return entry(named, result=Recognition.Result.REFUSED.value, problem=doubted)
    if step.decision and step.decision.person is None:
        earlier = load(draft)
        # A failed turn with a name is not replaced by a later "unknown".
        if not (earlier and earlier.person_id):
            return entry(step.decision)
    if step.face and not draft:
        return entry(Decision(Outcome.UNUSABLE), problem=PROBLEMS.get(step.hint, "") if step.hint else "")
    if not (step.finished or (doubted and not before.doubts)):
        return None
    if (standing := load(draft)) and standing.person_id:
        standing.problem = standing.problem or doubted
    return standing
