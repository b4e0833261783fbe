"""From one frame of an attempt to the next. Only a frame that decides something is identified."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from vision.decisions import Decision, Matcher, Outcome, judge
from vision.faces import Box, Face, Search
from vision.hints import REMEDIES, Hint, is_near
from vision.images import Photo
from vision.liveness.attempt import Attempt, Baseline, Reason, State, Step
from vision.liveness.turning import MAX_START_YAW, Movement, baseline_of, movement
from vision.pipeline import sample_face
from vision.quality import Quality, assess
from vision.thresholds import default_threshold

MAX_FRAMES = 60
MAX_ABSENT = 5
MAX_MISSES = 6
MAX_CHANGES = 3
MAX_RESTART_YAW = 5
CUT_OFF = 0.65  # the width over the height of a face that has half left the frame


@dataclass(eq=False)
class _Frame:
    """The followed face in one frame. What costs time is worked out only if it is asked for."""

    matcher: Matcher
    photo: Photo
    face: Face

    @cached_property
    def quality(self) -> Quality:
        return assess(self.photo, self.face)

    @cached_property
    def decision(self) -> Decision:
        return self.matcher.decide([sample_face(self.matcher.method, self.photo, self.face, self.quality)])

    def still_shows(self, person: int) -> bool:
        """Only one name is in question now, so the threshold need not allow for the size of the gallery."""
        name, people = self.matcher.method.name, len(self.matcher.gallery.people)
        allowance = default_threshold(name, 1) - default_threshold(name, people)
        return judge(name, self.decision.candidates, self.matcher.threshold + allowance).person == person

    @property
    def hint(self) -> Hint | None:
        x, _, width, height = self.face.box
        if (x <= 0 or x + width >= self.photo.width) and width < CUT_OFF * height:
            return Hint.FACE_CAMERA
        return REMEDIES[self.quality.problem] if self.quality.problem else None


def advance(
    matcher: Matcher, attempt: Attempt, photo: Photo, is_exempt: Callable[[int], bool] = lambda person: False
) -> Step:
    """Take the next frame. Someone exempt is accepted when a second frame is recognised, with no turn."""
    faces = matcher.method.detector.detect(photo, Search.NEAR)
    face = _follow(faces, attempt.box, photo)
    if face is None:
        return _without_face(attempt, Hint.CLOSER if faces else Hint.NO_FACE, is_exempt)
    attempt = replace(attempt, box=face.box, absent=0, frames=attempt.frames + 1)
    frame = _Frame(matcher, photo, face)
    if attempt.frames > MAX_FRAMES:
        reason = Reason.NO_TURN if attempt.baseline else Reason.NO_CLEAR_VIEW
        return Step(State.REJECTED, Attempt(attempt.turn), face, reason=reason)
    if attempt.baseline is None:
        step = _search(attempt, frame)
    elif is_exempt(attempt.baseline.person):
        step = _confirm(attempt, attempt.baseline, frame)
    else:
        step = _challenge(attempt, attempt.baseline, frame)
    return step if step.finished else replace(step, state=_waiting(step.attempt, is_exempt))


def _follow(faces: Sequence[Face], last: Box | None, photo: Photo) -> Face | None:
    """The face nearest the camera; of several about as near, the one already followed."""
    near = [face for face in faces if is_near(photo, face)]
    if not near or last is None:
        return next(iter(near), None)
    front = [face for face in near if face.box.height >= 0.75 * near[0].box.height]
    face = max(front, key=lambda face: face.box.overlap(last))
    # When the followed face drops out of a frame, someone standing behind does not take its place.
    return face if face.box.overlap(last) > 0.2 or face.box.height >= 0.7 * last.height else None


def _waiting(attempt: Attempt, is_exempt: Callable[[int], bool]) -> State:
    return State.CHALLENGE if attempt.baseline and not is_exempt(attempt.baseline.person) else State.SEARCHING


def _without_face(attempt: Attempt, hint: Hint, is_exempt: Callable[[int], bool]) -> Step:
    gone = attempt.absent >= MAX_ABSENT
    attempt = Attempt(attempt.turn) if gone else replace(attempt, absent=attempt.absent + 1)
    return Step(_waiting(attempt, is_exempt), attempt, hint=hint)


def _search(attempt: Attempt, frame: _Frame) -> Step:
    yaw = frame.face.yaw
    # A face that took another's place midway must make the whole turn, not finish one that is under way.
    midway = attempt.changes and attempt.turn.sign * yaw > MAX_RESTART_YAW
    if hint := frame.hint or (Hint.FACE_CAMERA if midway or abs(yaw) > MAX_START_YAW else None):
        return _carry_on(attempt, frame, hint)
    if attempt.missed_yaw is not None and abs(yaw - attempt.missed_yaw) < 5:
        return _carry_on(replace(attempt, missed_yaw=None), frame)  # the same view would get the same answer
    decision = frame.decision
    if decision.person is not None and decision.distance is not None:
        baseline = baseline_of(frame.photo, frame.face, decision.person, decision.distance)
        return _carry_on(replace(attempt, baseline=baseline, misses=0, missed_yaw=None), frame)
    if attempt.misses + 1 >= MAX_MISSES:
        reason = Reason.NOT_SURE if decision.outcome is Outcome.NOT_SURE else Reason.UNKNOWN
        return _reject(attempt, frame, reason)
    return _carry_on(replace(attempt, misses=attempt.misses + 1, missed_yaw=yaw), frame)


def _challenge(attempt: Attempt, baseline: Baseline, frame: _Frame) -> Step:
    moved = movement(baseline, attempt.turn, frame.photo, frame.face)
    if moved is Movement.NONE:
        return _carry_on(attempt, frame)
    if moved is Movement.FLAT:
        return _reject(attempt, frame, Reason.FLAT_PICTURE)
    if moved is Movement.AS_ASKED:
        return _confirm(attempt, baseline, frame)
    if frame.hint:
        return _carry_on(attempt, frame, frame.hint)
    same = frame.decision.person == baseline.person
    if moved is Movement.NEW_START:
        return _search(attempt, frame) if same else _start_again(attempt, frame)
    if frame.decision.person is not None and not same:
        return _start_again(attempt, frame)
    return _reject(attempt, frame, Reason.WRONG_WAY)


def _confirm(attempt: Attempt, baseline: Baseline, frame: _Frame) -> Step:
    """Accept if this is still the person who was recognised."""
    if frame.hint:
        return _carry_on(attempt, frame, frame.hint)
    if frame.still_shows(baseline.person):
        named = replace(
            frame.decision, outcome=Outcome.RECOGNISED, person=baseline.person, distance=baseline.distance
        )
        return Step(
            State.ACCEPTED,
            Attempt(attempt.turn),
            frame.face,
            person=named.person,
            distance=named.distance,
            decision=named,
        )
    if frame.decision.person is not None or attempt.misses + 1 >= MAX_MISSES:
        return _start_again(attempt, frame)
    return _carry_on(replace(attempt, misses=attempt.misses + 1), frame)


def _start_again(attempt: Attempt, frame: _Frame) -> Step:
    if attempt.changes + 1 >= MAX_CHANGES:
        return _reject(attempt, frame, Reason.FACE_CHANGED)
    return _search(Attempt(attempt.turn, box=attempt.box, changes=attempt.changes + 1), frame)


def _carry_on(attempt: Attempt, frame: _Frame, hint: Hint | None = None) -> Step:
    return Step(State.SEARCHING, attempt, frame.face, hint)


def _reject(attempt: Attempt, frame: _Frame, reason: Reason) -> Step:
    return Step(State.REJECTED, Attempt(attempt.turn), frame.face, reason=reason, decision=frame.decision)
