"""`evaluate pose-variation`: Gunawan and Prasetyo's tables and claims."""

from pathlib import Path

from research.evaluation.datasets import Layout, open_dataset
from research.evaluation.experiments import LoadMethod
from research.evaluation.pose_variation.measure import run_all
from research.evaluation.pose_variation.report import describe
from research.evaluation.results import Report
from vision.methods.eigenfaces import Eigenfaces


def run(folder: Path, method_name: str | None, load: LoadMethod) -> Report:
    dataset = open_dataset(folder, Layout.HEAD_POSE)  # the variations need each image's yaw
    method = load(method_name or Eigenfaces.name)
    if isinstance(method, Eigenfaces):
        method = type(method)(method.detector, as_published=True)
    return describe(run_all(dataset, method))
