"""A kiosk attempt: recognise one face, ask for a head turn, and accept a real turn by that same face.

    attempt = Attempt(Plan.draw())
    step = advance(Setting(matcher, room, passive_check, standing_of), attempt, photo, seconds)
    row.progress = step.attempt.to_json()           # `Attempt.from_json` reads it back

`advance` is a pure function: it reads no clock and draws nothing, so recorded frames can be played later.
`step.state` is searching or challenge while more frames are wanted, and then accepted or rejected. The
caller keeps an attempt to its kiosk, expires it by time (frames with nobody in them never end it), feeds it
one frame at a time, never advances a finished one, and gives a matcher that is no looser than Balanced.

Once someone is recognised, the attempt holds `attempt.person`, tiny grey views of their face and, under
doubt, pictures for a review. Keep it on the server, and delete it when it expires or the person is erased.
A finished one holds none of these.
"""

from vision.liveness.attempt import Attempt, Plan, Reason, State, Step, Turn
from vision.liveness.evidence import Sign, Standing
from vision.liveness.frames import Setting
from vision.liveness.steps import advance

__all__ = ["Attempt", "Plan", "Reason", "Setting", "Sign", "Standing", "State", "Step", "Turn", "advance"]
