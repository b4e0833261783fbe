"""People and fakes who react to a kiosk. Each takes the turn that is being asked for, and gives a pan."""

from itertools import cycle, islice

STEP, FULL_TURN = 15, 45


class Obeying:
    """Turns as asked, and back, in steps of 15 degrees. A phone that follows the arrow does the same."""

    def __init__(self, start=0, reaction=0, repeats=1):
        self.pan, self.start, self.repeats = start, start, repeats
        self.seen, self.frames = [None] * reaction, 0

    def __call__(self, turn):
        self.seen.append(turn)
        turn = self.seen.pop(0)
        goal = turn.sign * FULL_TURN if turn else self.start
        self.frames = self.frames + 1 if goal != self.pan else 0
        if (self.frames - 1) % self.repeats == 0:
            self.pan += min(max(goal - self.pan, -STEP), STEP)
        return self.pan


def swapping(side=FULL_TURN, front=0):
    """Two stills."""
    return lambda turn: turn.sign * side if turn else front


def looping(rng):
    """A video that turns one way, or each in turn, at any pace, and starts anywhere."""
    rest, repeats, hold = rng.choice([1, 5, 10, 20]), rng.integers(1, 4), rng.integers(1, 6)
    one_turn = [0] * rest + [pan for pan in (15, 30, *[45] * hold, 30, 15) for _ in range(repeats)]
    pans = [sign * pan for sign in [(1,), (-1,), (1, -1), (1, -1)][rng.integers(4)] for pan in one_turn]
    playing = islice(cycle(pans), rng.integers(len(pans)), None)
    return lambda turn: next(playing)
