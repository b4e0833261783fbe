"""The methods by name. Each is imported on first use, which keeps start-up short."""

from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from vision.methods.base import Method

NEURAL_METHOD = "sface"
OFFLINE_METHOD = "lbph"
HAAR_METHODS = {
    "lbph": "vision.methods.lbph:Lbph",
    "eigenfaces": "vision.methods.eigenfaces:Eigenfaces",
    "eigenfaces-svm": "vision.methods.eigenfaces_svm:EigenfacesSvm",
    "fisherfaces": "vision.methods.fisherfaces:Fisherfaces",
    "histogram": "vision.methods.histogram:Histogram",
}
METHOD_NAMES = (NEURAL_METHOD, *HAAR_METHODS)


@cache
def load_method(name: str, models_dir: Path | None = None) -> Method:
    """The method with its detector. Only `sface` reads `models_dir`, the folder of the two model files."""
    if name == NEURAL_METHOD:
        return resolve_name("vision.methods.sface:SFace")(models_dir)
    return resolve_name(HAAR_METHODS[name])(resolve_name("vision.detectors.haar:HaarDetector")())
