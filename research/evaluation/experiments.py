"""The experiments by name. Each is imported when it runs."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

from research.evaluation.results import Report
from vision.methods.base import Method

LoadMethod = Callable[[str], Method]

# Each is `run(folder, method_name, load) -> Report`, where no method name means the experiment's default.
EXPERIMENTS = {
    "pose": "research.evaluation.pose:run",
    "crowd": "research.evaluation.crowd:run",
    "video": "research.evaluation.video.protocol:run",
    "pose-variation": "research.evaluation.pose_variation:run",
    "histogram": "research.evaluation.histogram:run",
}


def run_experiment(name: str, folder: Path, method_name: str | None, load: LoadMethod) -> Report:
    """Raises `DatasetError` when the folder does not suit the experiment."""
    return resolve_name(EXPERIMENTS[name])(folder, method_name, load)
