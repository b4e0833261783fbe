"""One appearance of one face, and its name, decided from a small pool of its best views.

The pool is chosen by quality, never by distance, and its distance is the mean over its views. So more looks
at a stranger give a steadier distance, and not more chances of a low one.
"""

from dataclasses import dataclass, field

from vision.consistency import likeness
from vision.crops import cut_out
from vision.decisions import Decision, Matcher, Outcome
from vision.faces import Box, Face
from vision.images import Photo
from vision.methods import METHODS
from vision.methods.base import Sample
from vision.problems import Problem
from vision.quality import MIN_SIZE
from vision.thresholds import ALWAYS_ANSWER, Strictness

POOL = 5
WORTH_POOLING = 0.6  # of the best view's worth
SAME_POSE = 8  # degrees of yaw
SMALL_VIEWS = 3  # a face under MIN_SIZE needs this many
# To name a visit before it ends, the threshold is multiplied by (Strict / Balanced) to this power.
EARLY_STEPS, EARLY_STEPS_FOR_ONE_VIEW = 1, 3
# The cosine that a view needs to join a visit, as a multiple of `StrayRule.link`: from another track, from
# the visit's own track, and from its own track with no sudden change. The second set applies when one of the
# two has a name and the other is far from that person.
NEEDED, NEEDED_IF_NAMES_DIFFER = (1, 0.85, 0.6), (1.2, 1.2, 0.85)
NEAR_MISS = 1.3  # times the threshold
NO_VIEW = Decision(Outcome.UNUSABLE)


@dataclass(frozen=True, eq=False)
class Shot:
    """A face in one frame. Only the face and its margin are kept of the picture."""

    time: float
    face: Face  # in the frame
    photo: Photo
    face_in_photo: Face
    problem: Problem | None
    sample: Sample | None  # None when there is a problem

    @classmethod
    def of(
        cls, time: float, frame: Photo, face: Face, problem: Problem | None, sample: Sample | None
    ) -> "Shot":
        return cls(time, face, *cut_out(frame, face), problem, sample)

    @property
    def worth(self) -> float:
        """Ranks views by quality, frontality and the detector's confidence, which a covering hand lowers."""
        quality = self.sample.quality if self.sample else 0
        return quality * (1 - abs(self.face.yaw) / 200) * self.face.confidence**2


@dataclass(eq=False)
class Visit:
    start: float
    end: float  # when it was last seen
    box: Box  # where
    best: Shot
    latest: Shot
    decision: Decision = NO_VIEW  # on the pool so far
    person: int | None = None  # set as soon as the name is safe to act on
    pool: list[Shot] = field(default_factory=list)  # the best first
    views_taken: int = 0
    missed: float | None = None  # the time of the first frame without it; None while it is in view
    split: bool = False  # whether it shared a track with another visit
    split_from: "Visit | None" = None  # the visit that had its track before
    unproven: bool = False  # it may be more of a named visit, or someone who looks like them
    absorbed_by: "Visit | None" = None  # it turned out to be a part of that one
    taken_name: int | None = None  # a name that it lost to a closer face in the same frame

    @property
    def samples(self) -> list[Sample]:
        """The views that the decision rests on."""
        return [s.sample for s in self.pool if s.sample and s.worth >= WORTH_POOLING * self.best.worth]

    def add(self, matcher: Matcher, shot: Shot) -> None:
        self.views_taken += 1
        if shot.sample:
            self.latest = shot
            self._pool(matcher, [shot])

    def absorb(self, matcher: Matcher, other: "Visit") -> None:
        """Take over another part of the same appearance."""
        other.absorbed_by, other.split_from = self, None
        self.start = min(self.start, other.start)
        if other.end >= self.end:
            self.end, self.box, self.missed, self.latest = other.end, other.box, other.missed, other.latest
        if other.person and not self.person:
            self.person, self.decision = other.person, other.decision
        self._pool(matcher, other.pool)

    def fit(
        self,
        matcher: Matcher,
        sample: Sample,
        name: int | None,
        *,
        followed: bool,
        steady: bool,
        wary: bool = False,
    ) -> float:
        """How well a view matches this visit: 1 or more is a match. `name` is what the view alone would get.

        With `wary`, after a sudden change, a view that alone gets another result needs the higher cosine. So
        a name does not cross a cut to a look-alike.
        """
        own = self.decision.person
        if name and own and name != own:
            return 0
        rule = METHODS[matcher.method.name].stray_rule
        seen = [shot.sample for shot in (*self.pool, self.latest) if shot.sample]
        # This method's features cannot tell, so go by names and position.
        if not seen or not rule or rule.mirror_order is not None:
            return (2 if name and name == own else 0) + (1 if followed and (steady or name == own) else 0)
        person = own or name
        distance = matcher.distance_to(person, [sample] if own else self.samples) if person else None
        could_be = distance is None or distance <= NEAR_MISS * matcher.threshold
        if wary and not steady:
            could_be = name == own
        needed = (NEEDED if could_be else NEEDED_IF_NAMES_DIFFER)[1 + steady if followed else 0]
        fit = likeness(rule, sample, seen) / (rule.link * needed)
        return max(fit, 1) if name and name == own else fit

    def decide(self, matcher: Matcher) -> None:
        """A name that is safe stays for the rest of the visit, unless the person leaves the gallery."""
        samples = self.samples
        if not samples or (self.person and matcher.distance_to(self.person, samples) is not None):
            return
        decision = matcher.decide(samples)
        steps = EARLY_STEPS if len(samples) > 1 else EARLY_STEPS_FOR_ONE_VIEW
        safe = _within(matcher, decision, steps)
        too_small = self.best.face.box.size < MIN_SIZE and len(samples) < SMALL_VIEWS
        if decision.person and (too_small or decision.person == self.taken_name):
            decision = decision.without_name()
        self.decision, self.person = decision, decision.person if safe else None

    def give_up_name(self, matcher: Matcher) -> None:
        self.taken_name, self.person = self.decision.person, None
        self.decide(matcher)

    def _pool(self, matcher: Matcher, shots: list[Shot]) -> None:
        pool = sorted([*self.pool, *shots], key=lambda shot: -shot.worth)
        while len(pool) > POOL:
            repeats = [
                shot
                for index, shot in enumerate(pool)
                if any(abs(shot.face.yaw - better.face.yaw) < SAME_POSE for better in pool[:index])
            ]
            pool.remove((repeats or pool)[-1])
        if pool != self.pool:
            self.pool, self.best = pool, pool[0]
            self.decide(matcher)


def _within(matcher: Matcher, decision: Decision, steps: int) -> bool:
    if decision.distance is None or matcher.threshold == ALWAYS_ANSWER:
        return True
    step = matcher.preset(Strictness.STRICT) / matcher.preset()
    return decision.distance <= matcher.threshold * step**steps
