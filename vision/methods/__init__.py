"""The registry: one entry says all that the rest of the program knows about a method."""

from functools import cache
from pathlib import Path

from vision.methods.base import Method
from vision.methods.binary_patterns import MIRROR_ORDER
from vision.methods.entry import Entry, Part, StrayRule, Targets, gettext_noop
from vision.model_files import SFACE, YUNET

YUNET_DETECTOR = Part("vision.detectors.yunet:YuNetDetector", (YUNET,))
HAAR_DETECTOR = Part("vision.detectors.haar:HaarDetector")
LOOSE_TARGETS = Targets(0.0005, 0.005, 0.05)  # at STRICT_TARGETS, these methods would name almost nobody


def _for_study(path: str, description: str) -> Entry:
    """These have no stray check, because two poses of one person are as far apart as two people."""
    return Entry(Part(path), HAAR_DETECTOR, description, LOOSE_TARGETS, stray_rule=None)


METHODS = {
    "sface": Entry(
        Part("vision.methods.sface:SFace", (SFACE,)),
        YUNET_DETECTOR,
        gettext_noop("A neural network, and by far the most accurate. Needs the model files."),
    ),
    "lbph": Entry(
        Part("vision.methods.lbph:Lbph"),
        HAAR_DETECTOR,
        gettext_noop("Local binary patterns. The best choice without the model files."),
        LOOSE_TARGETS,
        # In a first enrollment, it needs at least five similar captures to tell that another is a stray.
        StrayRule(
            link=0.22, gaps=(20, 50), limits=(0.08, -0.1), sitting=(5, 0.22), mirror_order=MIRROR_ORDER
        ),
        # The fitting sets have no dark glasses. Two strangers who both wear them come as near as 0.89.
        ceilings={"strict": 0.86, "balanced": 0.88},
    ),
    "eigenfaces": _for_study(
        "vision.methods.eigenfaces:Eigenfaces",
        gettext_noop("One eigenspace per view, as in the first paper. For study."),
    ),
    "eigenfaces-svm": _for_study(
        "vision.methods.eigenfaces_svm:EigenfacesSvm",
        gettext_noop("A support vector machine on the eigenfaces. For study."),
    ),
    "fisherfaces": _for_study(
        "vision.methods.fisherfaces:Fisherfaces",
        gettext_noop("Linear discriminants. Needs several captures per person. For study."),
    ),
    "histogram": _for_study(
        "vision.methods.histogram:Histogram",
        gettext_noop("Grey-level histograms, as in the second paper. For study."),
    ),
}
NEURAL_METHOD = "sface"
OFFLINE_METHOD = "lbph"  # stands in for the default until its model files arrive
METHOD_NAMES = tuple(METHODS)
HAAR_METHODS = tuple(name for name, entry in METHODS.items() if entry.detector is HAAR_DETECTOR)


@cache
def load_method(name: str, models_dir: Path | None = None) -> Method:
    """The method with its detector. `models_dir` holds the entry's model files, if it has any."""
    entry = METHODS[name]
    return entry.method.build(models_dir, entry.detector.build(models_dir))
