"""One frame of an attempt, and the kiosk that it comes from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from vision.decisions import Decision, Matcher, judge
from vision.faces import Box, Face, Search
from vision.hints import REMEDIES, Hint, is_near
from vision.images import Photo
from vision.liveness import strips
from vision.liveness.evidence import Evidence, Look, Standing
from vision.liveness.outline import Outline, outline
from vision.liveness.passive import PassiveCheck, is_poor
from vision.liveness.room import Room
from vision.pipeline import sample_face
from vision.quality import Quality, assess
from vision.thresholds import default_threshold

CUT_OFF = 0.65  # the width over the height of a face that has half left the frame


@dataclass(frozen=True)
class Setting:
    """What an attempt needs from the site. Without a room or a passive check, that sign is skipped."""

    matcher: Matcher
    room: Room | None = None
    passive_check: PassiveCheck | None = None
    standing_of: Callable[[int], Standing] = lambda person: Standing()


@dataclass(eq=False)
class Frame:
    """The followed face in one frame. Quality and identity are computed only when they are needed."""

    setting: Setting
    photo: Photo
    at: float
    face: Face
    faces: Sequence[Face]
    examined: bool = False

    @cached_property
    def quality(self) -> Quality:
        return assess(self.photo, self.face)

    @cached_property
    def decision(self) -> Decision:
        matcher = self.setting.matcher
        return matcher.decide([sample_face(matcher.method, self.photo, self.face, self.quality)])

    def still_shows(self, person: int) -> bool:
        """Whether this is still that person. It is a 1:1 check, so it uses the threshold for one person."""
        matcher = self.setting.matcher
        name = matcher.method.name
        allowance = default_threshold(name, 1) - matcher.preset()
        return judge(name, self.decision.candidates, matcher.threshold + allowance).person == person

    @property
    def hint(self) -> Hint | None:
        x, _, width, height = self.face.box
        if (x <= 0 or x + width >= self.photo.width) and width < CUT_OFF * height:
            return Hint.FACE_CAMERA
        return REMEDIES[self.quality.problem] if self.quality.problem else None

    def added_to(self, evidence: Evidence) -> Evidence:
        """Adds this frame's signs to the evidence, once. Under doubt, its picture is added too."""
        if self.examined:
            return evidence
        self.examined = True
        evidence = replace(evidence, looks=(*evidence.looks, self._look(evidence.is_clearly_live)))
        return evidence.with_picture(self.picture()) if evidence.doubts else evidence

    def _look(self, known_live: bool) -> Look:
        room, check, box = self.setting.room, self.setting.passive_check, self.face.box
        hidden = room is not None and room.is_hidden(self.photo, [face.box for face in self.faces])
        if known_live and not hidden:  # skipping the passive check and the outline here halves their cost
            return Look(Outline.NONE, hidden, None)
        odds = check.live_odds(self.photo, box) if check else None
        poor = odds is not None and odds < 0 and is_poor(self.photo, box)
        return Look(outline(self.photo, box, room.picture if room else None), hidden, odds, poor)

    def picture(self) -> bytes:
        everyone = [*self.faces, *self.setting.matcher.method.detector.detect(self.photo, Search.ALL)]
        return strips.picture_of(
            self.photo, (face.box for face in everyone if face.box.overlap(self.face.box) < 0.3)
        )


def follow(faces: Sequence[Face], last: Box | None, photo: Photo) -> Face | None:
    """The face nearest the camera; of several about as near, the one already followed."""
    near = [face for face in faces if is_near(photo, face)]
    if not near or last is None:
        return next(iter(near), None)
    front = [face for face in near if face.box.height >= 0.75 * near[0].box.height]
    face = max(front, key=lambda face: face.box.overlap(last))
    # When the followed face drops out of a frame, someone standing behind does not take its place.
    return face if face.box.overlap(last) > 0.2 or face.box.height >= 0.7 * last.height else None
