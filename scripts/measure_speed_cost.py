"""Run both accuracy protocols as served, and again with the published SFace graph in exact arithmetic.

python -m scripts.measure_speed_cost HEAD_POSE_DIR CROWD_DIR
"""

import argparse
from pathlib import Path

import numpy as np

from research.evaluation.experiments import run_experiment
from tests.faces import MODELS_DIR
from tests.vision.networks.published import published_network
from vision.detectors.yunet import YuNetDetector
from vision.faces import Detector
from vision.images import Pixels
from vision.methods.base import Array, Method
from vision.methods.sface import SFace
from vision.model_files import SFACE


class ExactSFace(SFace):
    def __init__(self, detector: Detector, models_dir: Path) -> None:
        super().__init__(detector, models_dir)
        self._exact = published_network(SFACE)

    def extract(self, aligned: Pixels) -> Array:
        [[embedding]] = self._exact(aligned[..., ::-1])
        return embedding / np.linalg.norm(embedding)


def rates(protocol: str, folder: Path, method: Method) -> str:
    data = run_experiment(protocol, folder, None, lambda _: method).data
    found = {name: rate for name, rate in data.items() if isinstance(rate, dict) and "total" in rate}
    return ", ".join(f"{name} {rate['count']} of {rate['total']}" for name, rate in found.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pose", type=Path)
    parser.add_argument("crowd", type=Path)
    for protocol, folder in vars(parser.parse_args()).items():
        for label, kind in (("served", SFace), ("exact", ExactSFace)):
            method = kind(YuNetDetector(MODELS_DIR), MODELS_DIR)
            print(f"{protocol}, {label}: {rates(protocol, folder, method)}", flush=True)


if __name__ == "__main__":
    main()
