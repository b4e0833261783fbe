import onnx
import pytest

from tests.faces import ALL_MODELS_DIR, needs_shared
from vision.model_files import MINIFASNET, YUNET

pytestmark = needs_shared


def test_any_export_of_the_weights_is_accepted():
    export = MINIFASNET.read(ALL_MODELS_DIR)
    assert not MINIFASNET.matches(export)
    assert MINIFASNET.accepts(export)


@pytest.mark.parametrize("fault", ["cut off", "another network", "other weights"])
def test_nothing_else_is(fault):
    model = onnx.load_from_string(export := MINIFASNET.read(ALL_MODELS_DIR))
    largest = max(model.graph.initializer, key=lambda weights: len(weights.raw_data))
    largest.raw_data = bytes(len(largest.raw_data))
    files = {
        "cut off": export[:100_000],
        "another network": YUNET.read(ALL_MODELS_DIR),
        "other weights": model.SerializeToString(),
    }
    assert not MINIFASNET.accepts(files[fault])
