import pytest

from research.evaluation.datasets import Layout, open_dataset, pose_protocol
from research.evaluation.trials import default_matcher, enroll_shots
from research.evaluation.video import protocol
from research.evaluation.video.films import Director
from research.evaluation.video.measure import measure_films
from tests.faces import HEADPOSE, needs_shared
from tests.vision.samples import method


@needs_shared
@pytest.mark.long
def test_the_promised_rates_per_visit():
    films = {"crossing": 50, "cuts": 10, "small": 15, "long": 1}

    data = protocol.run(HEADPOSE.parent, None, method, films).data

    assert data["crossing"]["named"]["total"] == data["crossing"]["strangers_named"]["total"] == 200
    for kind, rates in data.items():
        assert rates["wrong_names"]["count"] == 0, kind
        assert rates["strangers_named"]["rate"] <= 0.001, kind
        assert rates["named"]["rate"] >= (0.4 if kind == "small" else 0.99), kind
        assert rates["found"]["rate"] >= (0.75 if kind == "small" else 0.99), kind
    assert min(data[kind]["one_visit"]["rate"] for kind in ("crossing", "cuts")) >= 0.97


@needs_shared
@pytest.mark.long
def test_a_name_does_not_cross_a_cut_to_a_look_alike_at_a_small_site():
    heads, sface = open_dataset(HEADPOSE, Layout.HEAD_POSE), method("sface")
    everyone = default_matcher(sface, enroll_shots(sface, pose_protocol(heads)[0]))
    director = Director(heads, seed=2)
    films = [director.cuts() for _ in range(43)]
    director = Director(heads, seed=7)
    soft_cut = [director.cuts() for _ in range(47)][-1]  # a turn of the head just after it changes more

    rates = measure_films(everyone, [films[17], films[42], soft_cut])  # each has two people who look alike

    assert (rates["strangers_named"].count, rates["wrong_names"].count, rates["named"].rate) == (0, 0, 1)
