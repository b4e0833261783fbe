"""From one frame of an attempt to the next. Only a frame that decides something is identified."""

from dataclasses import replace

from vision.decisions import Outcome
from vision.faces import Search
from vision.hints import Hint
from vision.images import Photo
from vision.liveness import way
from vision.liveness.attempt import Attempt, Baseline, Reason, State, Step
from vision.liveness.evidence import Evidence, Sign
from vision.liveness.frames import Frame, Setting, follow
from vision.liveness.pauses import STEADY, Pause
from vision.liveness.strips import strip_of
from vision.liveness.turning import MAX_START_YAW, Movement, baseline_of, movement

MAX_FRAMES = 60
MAX_ABSENT = 5
MAX_MISSES = 6
MAX_CHANGES = 3
MAX_UNSEEN = 8
MAX_REPEATS = 4
SAME_PLACE = 0.15  # the least overlap of one face's boxes in two frames
ASKED_AT_ONCE_YAW = 14  # a head that is first seen further round may be in the middle of a turn
MAX_RESTART_YAW = 5
SHORT_PAUSE = 0.25  # seconds, as are the next three
BEGIN_WITHIN, END_WITHIN = 3, 5  # for a turn under doubt
MAX_PAUSE = 8


def advance(setting: Setting, attempt: Attempt, photo: Photo, at: float) -> Step:
    """Take the next frame, which is from `at` seconds on any steady clock."""
    faces = setting.matcher.method.detector.detect(photo, Search.NEAR)
    face = follow(faces, attempt.box, photo)
    if face is None:
        gone = attempt.absent >= MAX_ABSENT
        attempt = (
            Attempt(attempt.plan, attempt.evidence) if gone else replace(attempt, absent=attempt.absent + 1)
        )
        return Step(_waiting(attempt), attempt, hint=Hint.CLOSER if faces else Hint.NO_FACE)
    step = _take(
        replace(attempt, absent=0, frames=attempt.frames + 1), Frame(setting, photo, at, face, faces)
    )
    if step.finished:
        return step
    attempt = replace(step.attempt, box=face.box, yaw=float(face.yaw), at=at)
    poor_light = attempt.baseline and attempt.evidence and attempt.evidence.poor_light
    return Step(_waiting(attempt), attempt, face, step.hint or (Hint.MORE_LIGHT if poor_light else None))


def _waiting(attempt: Attempt) -> State:
    asking = attempt.baseline and attempt.evidence and not (attempt.pause or attempt.evidence.exempt)
    return State.CHALLENGE if asking else State.SEARCHING


def _take(attempt: Attempt, frame: Frame) -> Step:
    baseline, evidence = attempt.baseline, attempt.evidence
    if _is_out_of_time(attempt, frame.at):
        return _reject(attempt, frame, Reason.NO_TURN if baseline else Reason.NO_CLEAR_VIEW)
    if not (baseline and evidence):
        return _search(attempt, frame)
    if evidence.wants_another_look and not frame.hint and frame.still_shows(baseline.person):
        attempt = replace(attempt, evidence=(evidence := frame.added_to(evidence)))
    if evidence.is_fake:
        return _reject(attempt, frame, Reason.FAKE)
    if evidence.exempt:
        return _unless_same(attempt, baseline, frame) or _passed(attempt, baseline, evidence, frame)
    if attempt.pause:
        return _wait(attempt, baseline, evidence, attempt.pause, frame)
    return _challenge(attempt, baseline, evidence, frame)


def _is_out_of_time(attempt: Attempt, now: float) -> bool:
    waited = now - attempt.since
    if attempt.pause and attempt.turns_made:
        return waited > MAX_PAUSE
    must_be_prompt = attempt.doubts and _waiting(attempt) is State.CHALLENGE
    late = must_be_prompt and waited > (END_WITHIN if attempt.way else BEGIN_WITHIN)
    return bool(late) or attempt.frames > MAX_FRAMES


def _search(attempt: Attempt, frame: Frame) -> Step:
    yaw = float(frame.face.yaw)
    if hint := frame.hint or (Hint.FACE_CAMERA if abs(yaw) > MAX_START_YAW else None):
        return _carry_on(attempt, hint)
    if attempt.missed_yaw is not None and abs(yaw - attempt.missed_yaw) < 5:
        return _carry_on(replace(attempt, missed_yaw=None))  # the same view would get the same answer
    decision = frame.decision
    if decision.person is not None and decision.distance is not None:
        return _begin(attempt, frame, decision.person, decision.distance)
    if attempt.misses + 1 >= MAX_MISSES:
        reason = Reason.NOT_SURE if decision.outcome is Outcome.NOT_SURE else Reason.UNKNOWN
        return _reject(attempt, frame, reason, identified=True)
    return _carry_on(replace(attempt, misses=attempt.misses + 1, missed_yaw=yaw))


def _begin(attempt: Attempt, frame: Frame, person: int, distance: float) -> Step:
    evidence, yaw = attempt.evidence, float(frame.face.yaw)
    if evidence is None or evidence.person != person:
        standing = frame.setting.standing_of(person)
        evidence = Evidence(person, standing.exempt, (Sign.FAILED_ATTEMPTS,) if standing.kept_failing else ())
    at_rest = abs(yaw) <= ASKED_AT_ONCE_YAW and (attempt.yaw is None or abs(yaw - attempt.yaw) <= STEADY)
    # A face that took another's place midway must make the whole turn, not finish one that is under way.
    midway = attempt.changes and attempt.turn.sign * yaw > MAX_RESTART_YAW
    pause = None if at_rest and not midway else Pause(SHORT_PAUSE, abs(yaw), held_yaw=yaw)
    attempt = replace(attempt, evidence=frame.added_to(evidence), pause=pause, since=frame.at)
    return _measure_from(attempt, frame, person, distance)


def _measure_from(attempt: Attempt, frame: Frame, person: int, distance: float) -> Step:
    baseline = baseline_of(frame.photo, frame.face, person, distance)
    return _carry_on(replace(attempt, baseline=baseline, way=(), unseen=0, misses=0, missed_yaw=None))


def _wait(attempt: Attempt, baseline: Baseline, evidence: Evidence, pause: Pause, frame: Frame) -> Step:
    yaw = float(frame.face.yaw)
    if pause.is_broken_by(yaw):
        attempt = replace(attempt, evidence=evidence.doubting(Sign.EARLY_TURN))
        if attempt.turns_made:  # otherwise a looping video would sooner or later show every turn
            return _reject(attempt, frame, Reason.EARLY_TURN)
    attempt = replace(attempt, pause=(pause := pause.after(yaw, frame.at - attempt.at)))
    if not pause.is_over:
        return _carry_on(attempt, Hint.FACE_CAMERA if pause.held_yaw is None else None)
    asking = replace(attempt, pause=None, since=frame.at, frames=0 if attempt.turns_made else attempt.frames)
    return _unless_same(attempt, baseline, frame) or _measure_from(
        asking, frame, baseline.person, baseline.distance
    )


def _challenge(attempt: Attempt, baseline: Baseline, evidence: Evidence, frame: Frame) -> Step:
    # The face has jumped, as when one picture slides in after another.
    if attempt.box and attempt.box.overlap(frame.face.box) < SAME_PLACE:
        return _start_again(attempt, frame)
    moved = movement(baseline, attempt.turn, frame.photo, frame.face)
    if moved is Movement.FLAT:
        return _reject(attempt, frame, Reason.FLAT_PICTURE)
    if moved is Movement.CHANGED:  # a head that is starting its turn keeps its baseline
        setting_off = attempt.turn.sign * (frame.face.yaw - baseline.yaw) >= way.MIN_STEP
        same = setting_off and (attempt.way or frame.hint or frame.still_shows(baseline.person))
        moved = Movement.NONE if same else Movement.NEW_START
    if moved in (Movement.NONE, Movement.AS_ASKED):
        now = way.Waypoint.of(frame.photo, frame.face, baseline.box)
        attempt = replace(attempt, way=way.extended(baseline.start, attempt.way, now, attempt.turn.sign))
        if moved is Movement.NONE:
            return _carry_on(attempt)
        if not way.was_seen(baseline.start, attempt.way):
            return _too_quick(attempt, baseline, frame)
        return _unless_same(attempt, baseline, frame) or _passed(attempt, baseline, evidence, frame)
    if frame.hint:
        return _carry_on(attempt, frame.hint)
    named = frame.decision.person
    if moved is Movement.NEW_START and named == baseline.person:
        return _measure_from(attempt, frame, baseline.person, baseline.distance)
    if moved is Movement.NEW_START or named not in (None, baseline.person):
        return _start_again(attempt, frame)
    return _reject(attempt, frame, Reason.WRONG_WAY)


def _too_quick(attempt: Attempt, baseline: Baseline, frame: Frame) -> Step:
    """The head has turned, but no frame showed it on the way. Wait a few frames, then ask again."""
    if not way.jumped(baseline.start, attempt.way) and attempt.unseen < MAX_UNSEEN:
        return _carry_on(replace(attempt, unseen=attempt.unseen + 1))
    if attempt.repeats >= MAX_REPEATS:
        return _reject(attempt, frame, Reason.NO_TURN)
    attempt = replace(attempt, repeats=attempt.repeats + 1)
    return _come_back(attempt, Pause(SHORT_PAUSE, abs(baseline.yaw), attempt.turn.sign), frame, Hint.SLOWER)


def _come_back(attempt: Attempt, pause: Pause, frame: Frame, hint: Hint) -> Step:
    return _carry_on(replace(attempt, pause=pause, since=frame.at, frames=0), hint)


def _passed(attempt: Attempt, baseline: Baseline, evidence: Evidence, frame: Frame) -> Step:
    """The person has made a turn or, being exempt, has been recognised again."""
    attempt = replace(attempt, evidence=(evidence := frame.added_to(evidence)))
    if evidence.is_fake:
        return _reject(attempt, frame, Reason.FAKE)
    made, doubts = attempt.turns_made, evidence.doubts
    if doubts and not evidence.exempt and made + 1 < len(attempt.plan.turns):
        pause = Pause(attempt.plan.pauses[made], abs(baseline.yaw), attempt.turn.sign)
        attempt = replace(attempt, evidence=evidence.doubting(*doubts), turns_made=made + 1)
        return _come_back(attempt, pause, frame, Hint.FACE_CAMERA)
    if evidence.wants_another_look:
        return _carry_on(attempt)
    return Step(
        State.ACCEPTED,
        Attempt(attempt.plan),
        frame.face,
        person=baseline.person,
        distance=baseline.distance,
        doubts=doubts,
        strip=strip_of(evidence.pictures) if doubts else b"",
    )


def _unless_same(attempt: Attempt, baseline: Baseline, frame: Frame) -> Step | None:
    """None if this frame shows the recognised person. Otherwise the step to take: wait, or start again."""
    if frame.hint:
        return _carry_on(attempt, frame.hint)
    if frame.still_shows(baseline.person):
        return None
    if frame.decision.person is not None or attempt.misses + 1 >= MAX_MISSES:
        return _start_again(attempt, frame)
    return _carry_on(replace(attempt, misses=attempt.misses + 1))


def _start_again(attempt: Attempt, frame: Frame) -> Step:
    if attempt.changes + 1 >= MAX_CHANGES:
        return _reject(attempt, frame, Reason.FACE_CHANGED)
    return _search(
        Attempt(attempt.plan, attempt.evidence, yaw=attempt.yaw, changes=attempt.changes + 1), frame
    )


def _carry_on(attempt: Attempt, hint: Hint | None = None) -> Step:
    return Step(State.SEARCHING, attempt, hint=hint)


def _reject(attempt: Attempt, frame: Frame, reason: Reason, identified: bool = False) -> Step:
    return Step(
        State.REJECTED,
        Attempt(attempt.plan),
        frame.face,
        reason=reason,
        decision=frame.decision if identified else None,
        doubts=attempt.doubts,
        strip=strip_of(attempt.evidence.pictures) if attempt.evidence and reason is Reason.FAKE else b"",
    )
