"""SFace: an aligned face in, a unit vector out."""

from pathlib import Path

import cv2
import numpy as np

from vision.images import Pixels
from vision.memory import release_freed_memory
from vision.model_files import SFACE
from vision.networks.published import Floats, Published
from vision.networks.runtime import Session
from vision.networks.sface_integers import RANGES, rewrite

DIMENSIONS = 128


class SFaceNetwork:
    def __init__(self, models_dir: Path) -> None:
        self._session = Session(rewrite(Published(SFACE.read(models_dir)), np.load(RANGES)))
        release_freed_memory()

    def embed(self, aligned: Pixels) -> Floats:
        """The embedding of a 112 x 112 BGR face."""
        [embedding] = self._session.run(np.asarray(cv2.cvtColor(aligned, cv2.COLOR_BGR2RGB)))
        return embedding / np.linalg.norm(embedding)
