"""A kiosk attempt: recognise one face, ask for a head turn, and accept a real turn by that same face.

    attempt = Attempt.start()                       # draws the direction, once
    step = advance(matcher, attempt, photo, is_exempt)
    row.progress = step.attempt.to_json()           # about 2 KB; `Attempt.from_json` reads it back

`step.state` is searching or challenge while more frames are wanted, and then accepted or rejected. The
caller keeps an attempt to its kiosk, expires it by time (frames with nobody in them never end it), feeds it
one frame at a time, never advances a finished one, and gives a matcher that is no looser than Balanced.

During a challenge the attempt holds `attempt.person` and a 36x36 grey view of that enrolled person's face.
Keep it on the server, and delete it when it expires or the person is erased. A finished one holds neither.
"""

from vision.liveness.attempt import Attempt, Reason, State, Step, Turn
from vision.liveness.steps import advance

__all__ = ["Attempt", "Reason", "State", "Step", "Turn", "advance"]
