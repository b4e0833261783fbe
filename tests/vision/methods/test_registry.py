import pytest

from tests.faces import COLLINS, HOPPER, MODELS_DIR
from tests.vision.samples import method, sample_of
from vision.consistency import majority
from vision.methods import METHODS, YUNET_DETECTOR, load_method
from vision.methods.entry import Entry, Part
from vision.methods.sface import SFace
from vision.model_files import SFACE, YUNET
from vision.thresholds import Strictness, stranger_target


class SecondNetwork(SFace):
    name = "second"


def test_a_second_neural_method_gets_the_stray_check_and_the_strict_targets(monkeypatch):
    entry = Entry(Part(f"{__name__}:SecondNetwork", (SFACE,)), YUNET_DETECTOR, "Another network.")
    monkeypatch.setitem(METHODS, "second", entry)

    second = load_method("second", MODELS_DIR)

    assert entry.model_files == (YUNET, SFACE)
    assert majority(second, [sample_of(COLLINS), sample_of(HOPPER), sample_of(HOPPER)]) == [1, 2]
    assert [stranger_target("second", level) for level in Strictness] == [0.00005, 0.0005, 0.01]


@pytest.mark.parametrize("name", METHODS)
def test_a_method_has_the_name_of_its_entry(name):
    assert method(name).name == name
