import json

import cv2
import pytest

from research.evaluation.datasets import DatasetError
from research.evaluation.experiments import run_experiment
from research.evaluation.html_report import render_html
from research.evaluation.pose_variation.paper import PEOPLE, VARIATIONS
from tests.faces import COLLINS, HEADPOSE, HOPPER, needs_shared
from vision.images import decode
from vision.methods import load_method


def run(folder, method=None):
    return run_experiment("pose-variation", folder, method, load_method)


@pytest.fixture(scope="module")
def portraits(tmp_path_factory):
    """Two people in the Head Pose layout. One probe of each shows no face."""
    folder = tmp_path_factory.mktemp("portraits")
    for person, (path, box) in enumerate([(HOPPER, (100, 40, 320, 360)), (COLLINS, (145, 30, 160, 180))], 1):
        head = decode(path.read_bytes()).region(box, 110 / box[2])
        own = folder / f"Person0{person}"
        own.mkdir()
        images = {"100+0+0": head, "101+0+45": head[2:], "200+0+0": head[:, 3:], "201+0+15": head * 0}
        for name, image in images.items():
            cv2.imwrite(str(own / f"person0{person}{name}.jpg"), image)
    return folder


def test_the_set_up_adds_up_to_the_papers_totals():
    assert [len(variation.pans) for variation in VARIATIONS] == [3, 5, 6, 8, 11]
    assert [sum(column) for column in zip(*PEOPLE, strict=True)] == [1449, 1013]


def test_faces_not_detected_are_reported_and_left_out_of_the_accuracy(portraits):
    report = run(portraits)
    assert [variation["name"] for variation in report.data["variations"]] == ["I", "II", "III", "IV", "V"]
    last = report.data["variations"][-1]
    assert (report.data["not_detected"], last["detected"], last["correct"], last["accuracy"]) == (2, 2, 2, 1)
    assert [row["threshold"] for row in report.data["thresholds"]] == [1000, 2000, 3000, 4000, 5000]
    assert json.loads(json.dumps(report.data, allow_nan=False)) == report.data
    assert "69.91%" in render_html(report)


def test_another_method_gets_thresholds_on_its_own_scale(portraits):
    data = run(portraits, "lbph").data
    assert data["variations"][-1]["correct"] == 2
    assert all(0 < row["threshold"] < 1 for row in data["thresholds"])


def test_a_folder_without_yaw_labels_names_the_layout(tmp_path):
    (tmp_path / "Grace").mkdir()
    (tmp_path / "Grace" / "1.jpg").write_bytes(HOPPER.read_bytes())
    with pytest.raises(DatasetError, match="Expected the Head Pose set"):
        run(tmp_path)


@needs_shared
@pytest.mark.long
def test_more_poses_and_lower_thresholds_raise_the_accuracy():
    data = run(HEADPOSE).data
    first, *_, last = (variation["accuracy"] for variation in data["variations"])
    assert last >= max(0.6991, first + 0.1)
    by_threshold = [row["accuracy"] for row in data["thresholds"]]
    assert by_threshold == sorted(by_threshold, reverse=True)
    assert by_threshold[0] > by_threshold[-1]
