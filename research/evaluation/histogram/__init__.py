"""`evaluate histogram`: Demirel and Anbarjafari's table and claims."""

from pathlib import Path

from research.evaluation.datasets import Layout, open_dataset
from research.evaluation.experiments import LoadMethod
from research.evaluation.histogram.classifiers import ON_WHOLE_IMAGES
from research.evaluation.histogram.measure import run_all
from research.evaluation.histogram.report import describe
from research.evaluation.results import Report


def run(folder: Path, method_name: str | None, load: LoadMethod) -> Report:
    dataset = open_dataset(folder, Layout.HEAD_POSE, Layout.ORL, Layout.PLAIN)
    names = [method_name] if method_name else list(ON_WHOLE_IMAGES)
    return describe(run_all(dataset, [load(name) for name in names]))
