"""Every fitted file is what `make fit` gives, within what another processor's rounding can do."""

import json
import shutil

import numpy as np
import pytest

from research.evaluation.progress import spread
from research.fitting.__main__ import FITS
from tests.faces import HEADPOSE, MODELS_DIR, head_pose, needs_shared
from tests.running import ROOT
from vision.detectors.haar import HaarDetector
from vision.detectors.haar.pyramid import Pyramid
from vision.detectors.haar.shape import Shape, ShapeModel
from vision.faces import POSES
from vision.images import decode
from vision.methods import METHODS


def long(test):
    return pytest.mark.long(pytest.mark.timeout(1800)(needs_shared(test)))


@pytest.fixture(scope="module")
def refitted(tmp_path_factory):
    """Each fit's shipped file and its new one. The two lists run side by side, and share no work."""
    folder = tmp_path_factory.mktemp("fits")
    files = {name: (file, folder / f"{name}{file.suffix}") for name, (file, _) in FITS.items()}

    def run(names):
        for name in names:
            FITS[name][1](HEADPOSE.parent, MODELS_DIR, shutil.copy(*files[name]))

    spread(run, [[name for name in FITS if name not in METHODS], list(METHODS)], "Fitting")
    return files


def change(shipped, new):
    shipped = np.asarray(shipped, float)
    return np.linalg.norm(shipped - new) / np.linalg.norm(shipped)


def test_every_data_file_in_vision_has_a_fit():
    files = {path for path in (ROOT / "vision").rglob("*.*") if path.suffix not in (".py", ".pyc")}
    assert files == {file for file, _ in FITS.values()}


@long
@pytest.mark.parametrize("name", ["yaw", "ranges"])
def test_the_networks_numbers_reproduce(refitted, name):
    assert change(*map(np.load, refitted[name])) < 0.01


@long
def test_the_haar_shape_reproduces(refitted):
    """The data leave some of the likeness's weights free, so it is judged by its answers."""
    shipped, new = (ShapeModel.load(file) for file in refitted["shape"])
    photos = [decode(head_pose(person, 2, pan).read_bytes()) for person in (1, 5, 9, 13) for pan in POSES]
    hits = [
        (Pyramid(photo, 1), Shape.from_hit(hit)) for photo in photos for hit in HaarDetector().hits(photo)
    ]

    assert change(shipped.rounds, new.rounds) < 0.04
    assert change(shipped.turn, new.turn) < 0.04
    assert change(*([model.refine(*hit)[1] for hit in hits] for model in (shipped, new))) < 0.04


@long
def test_the_directions_that_lbph_ignores_reproduce(refitted):
    """Only the space that they span counts: each one's sign is arbitrary."""
    shipped, new = (np.load(file).astype(float) for file in refitted["nuisance"])
    assert change(shipped, shipped @ new.T @ new) < 0.1


@long
@pytest.mark.parametrize("name", METHODS)
def test_the_thresholds_reproduce(refitted, name):
    shipped, new = (json.loads(file.read_text())[name] for file in refitted[name])
    assert new.pop("margin") == pytest.approx(shipped.pop("margin"), rel=0.05)
    assert new == {level: pytest.approx(values, rel=0.02) for level, values in shipped.items()}
