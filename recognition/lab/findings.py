"""A finished evaluation as tables and charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from recognition.lab.charts import Chart, Line
from recognition.lab.models import Evaluation
from recognition.lab.tasks import plan
from recognition.models import GalleryState
from research.evaluation.held_out import POSE_COUNTS, Tally, leave_pose_out, train_on_poses
from vision.faces import POSES

PERCENT_TICKS = (0, 25, 50, 75, 100)

Tallies = dict[str, dict[int, Tally]]  # by method, then by pose or by number of poses


@dataclass(frozen=True)
class Breakdown:
    """How often the right person is nearest, as a chart and as its table."""

    chart: Chart
    columns: Sequence[int]
    rows: dict[str, list[int | None]]


def findings(evaluation: Evaluation) -> dict[str, Any]:
    by_yaw, by_count = _tallies(evaluation, leave_pose_out), _tallies(evaluation, train_on_poses)
    totals = {name: Tally(*map(sum, zip(*own.values(), strict=True))) for name, own in by_yaw.items()}
    counts = [count for count in POSE_COUNTS if any(own[count].probes for own in by_count.values())]
    title = _("Right person nearest, by number of poses")
    active = evaluation.confusions.filter(person__deactivated_at=None, other__deactivated_at=None)
    return {
        "totals": totals if any(total.probes for total in totals.values()) else None,
        "by_yaw": _breakdown(_("Right person nearest, by yaw"), _("Yaw (degrees)"), POSES, by_yaw),
        "by_count": _breakdown(title, _("Poses enrolled"), counts, by_count) if len(counts) > 1 else None,
        "live_method": GalleryState.load().method,
        "confusions": active.select_related("person", "other"),
    }


def _tallies(evaluation: Evaluation, kind: object) -> Tallies:
    tallies: Tallies = {name: {} for name in evaluation.methods}
    for trial, counts in zip(plan(evaluation), evaluation.tallies, strict=True):
        if trial.run is kind:
            tallies[trial.method][trial.argument] = Tally(*counts)
    return tallies


def _breakdown(title: str, x_label: str, columns: Sequence[int], tallies: Tallies) -> Breakdown | None:
    rows = {
        name: [round(100 * t.first / t.probes) if t.probes else None for t in (own[x] for x in columns)]
        for name, own in tallies.items()
    }
    lines = [
        Line(name, [(x, y) for x, y in zip(columns, row, strict=True) if y is not None], name, dots=True)
        for name, row in rows.items()
    ]
    if not any(line.points for line in lines):
        return None
    return Breakdown(Chart(title, x_label, columns, PERCENT_TICKS, lines, y_unit="%"), columns, rows)
