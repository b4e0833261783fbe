"""The promised error rates, at default settings."""

import pytest

from research.evaluation.datasets import DatasetError
from research.evaluation.experiments import run_experiment
from tests.faces import COLLINS, HEADPOSE, HOPPER, LFW, needs_shared
from tests.research.evaluation.portraits import save_photos
from tests.vision.samples import method
from vision.detectors.haar import HaarDetector
from vision.methods import HAAR_METHODS


def results(experiment, folder, name=None):
    return run_experiment(experiment, folder, name, method).data


def counts(data):
    return [(data[key]["count"], data[key]["total"]) for key in ("missed", "wrong_names", "strangers_named")]


def test_a_users_own_folder_where_a_bad_file_is_a_miss(tmp_path):
    save_photos(tmp_path / "Collins", COLLINS, 2)
    save_photos(tmp_path / "Hopper", HOPPER, 3)
    (tmp_path / "Hopper/4.jpg").write_text("not a photo")
    assert counts(results("pose", tmp_path)) == [(1, 3), (0, 3), (0, 3)]


def test_a_folder_with_nothing_to_probe_says_so(tmp_path):
    save_photos(tmp_path / "Collins", COLLINS, 1)
    with pytest.raises(DatasetError, match="two or more photos"):
        results("pose", tmp_path)


def test_the_crowd_protocol_counts_each_kind_of_error(tmp_path):
    for folder, portrait in {
        "enrolled/A": COLLINS,
        "enrolled/B": HOPPER,
        "probes/A": COLLINS,
        "probes/B": COLLINS,
        "strangers/C": HOPPER,
    }.items():
        save_photos(tmp_path / folder, portrait, 1)
    assert counts(results("crowd", tmp_path)) == [(1, 2), (1, 2), (1, 1)]
    save_photos(tmp_path / "strangers/A", COLLINS, 1)
    with pytest.raises(DatasetError, match="misplaced"):
        results("crowd", tmp_path)


@needs_shared
@pytest.mark.long
def test_sface_on_the_pose_protocol():
    data = results("pose", HEADPOSE)
    assert data["rank_1"]["total"] == data["strangers_named"]["total"] == 825
    assert data["rank_1"]["rate"] >= 0.995
    assert data["missed"]["rate"] <= 0.015
    assert data["wrong_names"]["count"] == 0
    assert data["strangers_named"]["rate"] <= 0.001


@needs_shared
@pytest.mark.long
def test_sface_on_the_crowd_protocol():
    sizes = results("crowd", LFW)["by_people"]
    assert [size["people"] for size in sizes] == [1, 10, 100, 1000]
    assert sizes[-1]["missed"]["rate"] <= 0.025
    for size in sizes:
        assert size["wrong_names"]["count"] == 0
        assert size["strangers_named"]["rate"] <= 0.002


@pytest.fixture(scope="module")
def detect_once():
    """The five methods share one detector, which takes most of the time."""
    detect, found = HaarDetector.detect, {}

    def remembered(detector, photo, *search):
        key = hash(photo.pixels().tobytes())
        if key not in found:
            found[key] = detect(detector, photo, *search)
        return found[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(HaarDetector, "detect", remembered)
        yield


@needs_shared
@pytest.mark.long
@pytest.mark.usefixtures("detect_once")
@pytest.mark.parametrize("name", HAAR_METHODS)
def test_a_haar_method_on_the_pose_protocol(name):
    data = results("pose", HEADPOSE, name)
    assert data["strangers_named"]["rate"] <= 0.01
    if name == "lbph":
        near_frontal = data["by_range"][0]
        assert near_frontal["missed"]["rate"] <= 0.4
        assert near_frontal["wrong_names"]["count"] == 0
        assert near_frontal["strangers_named"]["rate"] <= 0.01
