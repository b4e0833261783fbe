"""Playing a queued visit's frames through the code that judges a live attempt."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from core.web.limits import image_slot
from devices.kiosks import drafts, signs
from devices.kiosks.models import Kiosk
from devices.kiosks.offline.visits import Visit
from recognition.gallery import live_matcher
from recognition.models import GalleryState, Recognition
from vision.images import decode
from vision.liveness import Attempt, Plan, Sign, State, Step, advance
from vision.liveness.frames import Frame
from vision.liveness.strips import strip_of
from vision.problems import UnusableImageError

PICTURES = 3


@dataclass(frozen=True)
class Replay:
    step: Step  # the last one, which need not have finished the attempt
    entry: Recognition | None  # for the history, if a face was seen
    seen: list[Frame]  # of the person whom the entry names

    def strip(self) -> bytes:
        if self.step.strip or not self.seen:
            return self.step.strip
        with image_slot():
            spread = self.seen[:: max(1, (len(self.seen) - 1) // (PICTURES - 1))][:PICTURES]
            return strip_of([frame.picture() for frame in spread])


def replay(kiosk: Kiosk, visit: Visit, files: Sequence[bytes], at: datetime) -> Replay:
    """Only one turn was asked for, so a doubt leads to a review and not to further turns."""
    state = GalleryState.load()
    matcher = live_matcher(state, for_kiosk=True)
    setting = signs.setting_for(kiosk, matcher, at)
    step, draft = Step(State.SEARCHING, Attempt(Plan((visit.turn,)))), ""
    seen: dict[int | None, list[Frame]] = {}
    for shot, file in zip(visit.shots, files, strict=True):
        with image_slot(), suppress(UnusableImageError):
            photo, before = decode(file), step.attempt
            step = advance(setting, before, photo, shot.after_arrow)
            if entry := drafts.revise(draft, kiosk, matcher, photo, before, step, state.keep_unknown_faces):
                draft = drafts.dump(entry)
            if step.face and (person := step.person or step.attempt.person):
                seen.setdefault(person, []).append(Frame(setting, photo, shot.after_arrow, step.face, ()))
        if step.finished:
            if step.person and shot.after_arrow < 0 and not setting.standing_of(step.person).exempt:
                step = replace(step, doubts=(*step.doubts, Sign.EARLY_TURN))
            break
    if entry := drafts.load(draft):
        entry.at = entry.last_seen_at = at
    return Replay(step, entry, seen.get(entry.person_id, []) if entry else [])
