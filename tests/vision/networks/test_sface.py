from functools import cache

import cv2
import numpy as np
import pytest
from onnx import ModelProto
from onnx.numpy_helper import to_array

from tests.faces import COLLINS, HOPPER, LFW, MODELS_DIR, needs_shared
from tests.vision.networks.published import published_network
from vision.images import decode
from vision.methods import load_method
from vision.model_files import SFACE
from vision.networks.published import Published
from vision.networks.sface import SFaceNetwork
from vision.networks.sface_integers import RANGES, rewrite

exact_network = cache(published_network)
CHANGES = {
    "as it is": lambda pixels: pixels,
    "dark": lambda pixels: pixels // 5,
    "harsh": lambda pixels: cv2.addWeighted(pixels, 2, pixels, 0, -110),
    "tinted": lambda pixels: (pixels * (1, 0.6, 0.4)).astype(np.uint8),
}


def agreement(path, change=CHANGES["as it is"]):
    method, photo = load_method("sface", MODELS_DIR), decode(path.read_bytes())
    aligned = change(method.detector.align(photo, method.detector.detect(photo)[0]))
    [[exact]] = exact_network(SFACE)(aligned[..., ::-1])
    return method.extract(aligned) @ exact / np.linalg.norm(exact)


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("path", [COLLINS, HOPPER], ids=lambda path: path.stem)
def test_integers_agree_with_the_published_network(path, change):
    assert agreement(path, CHANGES[change]) > 0.99


@needs_shared
def test_integers_agree_on_faces_that_they_were_not_calibrated_on():
    assert np.mean([agreement(path) for path in sorted(LFW.glob("probes/*/*.jpg"))[::30]]) > 0.996


def test_a_runtime_without_an_8_bit_max_gives_the_same_embedding(monkeypatch):
    method, face = (
        load_method("sface", MODELS_DIR),
        cv2.resize(decode(HOPPER.read_bytes()).pixels(), (112, 112)),
    )
    monkeypatch.setattr("vision.networks.sface_integers.HAS_8_BIT_MAX", False)
    np.testing.assert_array_equal(SFaceNetwork(MODELS_DIR).embed(face), method.extract(face))


def test_no_pair_of_weights_can_clip_on_a_processor_without_vnni():
    graph = ModelProto.FromString(rewrite(Published(SFACE.read(MODELS_DIR)), np.load(RANGES))).graph
    weights = [to_array(tensor) for tensor in graph.initializer]
    integers = [array.squeeze() for array in weights if array.dtype == np.int8]
    matrices = [array.T if len(array) > 1024 else array for array in integers if array.ndim == 2]
    assert len(matrices) == 13  # twelve pointwise convolutions and the projection
    for matrix in matrices:
        assert 255 * np.abs(matrix[:, ::2].astype(int) + matrix[:, 1::2]).max() < 2**15
