import json

import cv2
import numpy as np
import pytest

from research.evaluation.datasets import DatasetError
from research.evaluation.experiments import run_experiment
from research.evaluation.histogram import measure
from research.evaluation.histogram.classifiers import ON_WHOLE_IMAGES
from research.evaluation.html_report import render_html
from tests.faces import COLLINS, HEADPOSE, HOPPER, ORL, needs_shared
from tests.vision.methods.crops import pattern
from vision.faces import View
from vision.images import decode
from vision.methods import load_method
from vision.methods.base import Sample


def run(folder, method=None):
    return run_experiment("histogram", folder, method, load_method)


def rates(report):
    return {(r["method"], r["training_images"]): r["accuracy"] for r in report.data["results"]}


def save(folder, name, images):
    (folder / name).mkdir()
    for number, image in enumerate(images):
        cv2.imwrite(str(folder / name / f"{number}.png"), image)


@pytest.fixture
def few_shuffles(monkeypatch):
    monkeypatch.setattr(measure, "SHUFFLES", 10)


@pytest.mark.parametrize("name", ON_WHOLE_IMAGES)
def test_shared_work_gives_the_answers_of_the_serving_code(name):
    method = load_method(name)
    served = method if name == "histogram" else type(method)(method.detector, as_published=True)
    people = np.repeat(range(6), 5)
    # Faint people under strong noise, so that many answers are wrong and must be wrong alike.
    versions = [[pattern(p) // 4 + pattern(seed + i) // 2 for i, p in enumerate(people)] for seed in (50, 90)]
    samples = [[Sample(method.extract(image), 0, View.FRONT) for image in images] for images in versions]
    classify = ON_WHOLE_IMAGES[name](method, versions, people)
    for training, probes in measure.splits(people, 3, 5):
        gallery = served.fit({p: [samples[0][i] for i in training if people[i] == p] for p in range(6)})
        answers = [[served.distances(gallery, version[i]).argmin() for i in probes] for version in samples]
        assert classify(training, probes).tolist() == answers


def test_splits_are_seeded_and_keep_a_probe_for_everyone():
    people = np.array([0, 0, 0, 0, 0, 2, 2, 3, 3, 3, 3])
    splits = [(t.tolist(), p.tolist()) for t, p in measure.splits(people, 3, 20)]
    assert splits == [(t.tolist(), p.tolist()) for t, p in measure.splits(people, 3, 20)]
    assert len({frozenset(training) for training, _ in splits}) > 10
    for training, probes in splits:
        assert people[training].tolist() == [0, 0, 0, 2, 3, 3, 3]
        assert sorted(training + probes) == list(range(11))


def test_a_plain_folder_gives_json_and_a_report(tmp_path, few_shuffles):
    for person, count in enumerate([1, 3, 3, 2]):
        save(tmp_path, f"Person {person}", [pattern(person, shot) for shot in range(count)])
    report = run(tmp_path)
    assert rates(report)["eigenfaces", 2] == rates(report)["fisherfaces", 2] == 1
    assert report.data["cannot_be_trained"] == [{"method": "fisherfaces", "training_images": 1}]
    assert report.summary.startswith("8 images of 3 people")
    assert json.loads(json.dumps(report.data, allow_nan=False)) == report.data
    assert "cannot be trained" in render_html(report)


def test_another_method_runs_with_its_own_detector(tmp_path):
    for path, box in (HOPPER, (100, 40, 320, 360)), (COLLINS, (145, 30, 160, 180)):
        head = decode(path.read_bytes()).region(box, 110 / box[2])
        save(tmp_path, path.stem, [head, head[4:, 4:]])
    assert rates(run(tmp_path, "lbph")) == {("lbph", 1): 1}


def test_one_image_each_names_what_is_expected(tmp_path):
    save(tmp_path, "A", [pattern(1)])
    save(tmp_path, "B", [pattern(2)])
    with pytest.raises(DatasetError, match="two or more images of two or more people"):
        run(tmp_path)


def test_a_damaged_file_is_named(tmp_path):
    for name in "AB":
        save(tmp_path, name, [pattern(1), pattern(2)])
    (tmp_path / "B" / "1.png").write_text("not a picture")
    with pytest.raises(DatasetError, match=r"1\.png: not an image"):
        run(tmp_path)


@needs_shared
@pytest.mark.long
def test_histograms_reach_93_percent_on_orl():
    assert rates(run(ORL, "histogram"))["histogram", 5] >= 0.93


@needs_shared
@pytest.mark.long
def test_on_head_pose_the_rest_of_the_frame_counts_for_more_than_the_face():
    report = run(HEADPOSE)
    own = {
        (v["images"], v["probes"]): v["accuracy"]
        for v in report.data["variants"]
        if v["method"] == "histogram"
    }
    assert own["face blanked out", "as taken"] > own["face box", "as taken"] + 0.3
    assert len(report.data["results"]) == 14
    assert "98.80%" in render_html(report)
