"""The first paper's detector: three cascade views run in parallel, then a 100x100 grey crop."""

from vision.detectors.haar.alignment import CROP_SIZE, equalise
from vision.detectors.haar.cascades import Hit
from vision.detectors.haar.detector import HaarDetector

__all__ = ["CROP_SIZE", "HaarDetector", "Hit", "equalise"]
