import pytest

from research.evaluation.video import protocol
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
