"""This site's same-person and other-person distances, for choosing a threshold."""

import time
from dataclasses import dataclass, field

import numpy as np
from django.utils.translation import gettext as _

from enrollment.people.models import Person
from recognition.lab.charts import Chart, Line, round_ticks
from recognition.lab.cohort import Cohort, latest
from research.evaluation.held_out import own_and_other_distances
from vision.decisions import Matcher
from vision.thresholds import ALWAYS_ANSWER

BINS = 36
MAX_SECONDS = 1  # a slow method on a large gallery gets fewer points


@dataclass
class OwnDistances:
    same: list[float] = field(default_factory=list)
    other: list[float] = field(default_factory=list)

    @classmethod
    def measure(cls, matcher: Matcher) -> "OwnDistances":
        found = cls()
        samples = Cohort(latest(Person.objects.recognisable())).samples(matcher.method)
        deadline = time.monotonic() + MAX_SECONDS
        for same, other in own_and_other_distances(matcher, samples):
            found.same += [] if same is None else [same]
            found.other += [] if other is None else [other]
            if time.monotonic() > deadline and len(found.other) >= BINS:
                break
        return found

    def errors(self, threshold: float) -> dict[str, int]:
        limit = np.inf if threshold == ALWAYS_ANSWER else threshold
        return {"missed": sum(d > limit for d in self.same), "named": sum(d <= limit for d in self.other)}

    def chart(self, presets: list[float], threshold: float) -> Chart | None:
        if not self.same and not self.other:
            return None
        marks = [(preset, False) for preset in presets] + ([(threshold, True)] if threshold > 0 else [])
        x_ticks = round_ticks([*self.same, *self.other, *(x for x, _chosen in marks)])
        edges = np.linspace(x_ticks[0], x_ticks[-1], BINS + 1)
        kinds = (
            (_("Same person"), self.same, "same area"),
            (_("Nearest other person"), self.other, "other area"),
        )
        lines = [Line(label, _steps(values, edges), style) for label, values, style in kinds if values]
        y_ticks = round_ticks([0, 4, *(y for line in lines for _x, y in line.points)], 4)
        return Chart(_("Captures at each distance"), _("Distance"), x_ticks, y_ticks, lines, marks)


def _steps(values: list[float], edges: np.ndarray) -> list[tuple[float, float]]:
    """The outline of a histogram."""
    heights = np.pad(np.histogram(values, edges)[0].repeat(2), 1)
    return list(zip(edges.repeat(2).tolist(), heights.tolist(), strict=True))
