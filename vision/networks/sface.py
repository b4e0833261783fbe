"""SFace: an aligned face in, a unit vector out."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from vision.images import Pixels
from vision.model_files import SFACE
from vision.networks.published import unpack
from vision.networks.runtime import open_session

DIMENSIONS = 128


class SFaceNetwork:
    def __init__(self, models_dir: Path) -> None:
        self._session = open_session(unpack(SFACE.read(models_dir)).SerializeToString())

    def embed(self, aligned: Pixels) -> NDArray[np.float32]:
        """The embedding of a 112 x 112 BGR face."""
        planes = aligned[..., ::-1].transpose(2, 0, 1)[None].astype(np.float32, order="C")
        embedding = self._session.run(None, {"data": planes})[0][0]
        return embedding / np.linalg.norm(embedding)
