from base64 import b64decode

from tests.faces import COLLINS
from tests.recognition.test_history import show
from vision.images import decode


def test_a_photo_comes_back_as_a_jpeg_and_a_frame_does_not(operator):
    reply = show(operator, COLLINS)

    kind, encoded = reply["preview"].split(",")
    assert (kind, decode(b64decode(encoded)).width) == ("data:image/jpeg;base64", reply["width"])
    assert "preview" not in show(operator, COLLINS, stream="camera")
