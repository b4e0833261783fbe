import cv2
import numpy as np

from tests.faces import COLLINS, MODELS_DIR
from vision.model_files import YUNET
from vision.networks.yunet import CENTRE, LANDMARKS, SIZE, YuNetNetwork


def test_the_rewritten_network_agrees_with_opencv():
    pixels = cv2.imread(str(COLLINS))[:256, :352]
    reference = cv2.FaceDetectorYN.create(str(MODELS_DIR / YUNET.name), "", (352, 256))
    [expected] = reference.detect(pixels)[1]
    hits = YuNetNetwork(MODELS_DIR).find(pixels, 0.5)
    shape = hits.shapes[hits.scores.argmax()]
    found = [shape[CENTRE] - shape[SIZE] / 2, shape[SIZE], shape[LANDMARKS], hits.scores.max()]
    np.testing.assert_allclose(np.concatenate(found, axis=None), expected, atol=0.01)
