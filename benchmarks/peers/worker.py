"""Runs in a peer's environment and uses it as its documentation does. Requests and answers are JSON lines."""

import io
import json
import sys
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np

GALLERY = np.random.default_rng(0).standard_normal((1000, 128), np.float32)


class OpenCv:
    def __init__(self, models: Path) -> None:
        import cv2

        cv2.setNumThreads(1)
        self.version = f"OpenCV {cv2.__version__}"
        self._detector = cv2.FaceDetectorYN.create(str(models / "yunet.onnx"), "", (320, 320), 0.8)
        self._recogniser = cv2.FaceRecognizerSF.create(str(models / "sface.onnx"), "")

    def identify(self, jpeg: bytes, shrink_to: int | None) -> list[int]:
        import cv2

        image = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert image is not None
        return self._identify(image, shrink_to)

    def watch(self, path: str, rate: float | None) -> int:
        """The number of faces in every frame, or in `rate` frames a second."""
        import cv2

        video = cv2.VideoCapture(path, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        step = round(video.get(cv2.CAP_PROP_FPS) / rate) if rate else 1
        faces = number = 0
        while video.grab():
            if number % step == 0:
                faces += len(self._identify(video.retrieve()[1], None))
            number += 1
        return faces

    def _identify(self, image: np.ndarray, shrink_to: int | None) -> list[int]:
        import cv2

        scale = shrink_to / image.shape[1] if shrink_to else 1
        searched = cv2.resize(image, None, fx=scale, fy=scale) if shrink_to else image
        self._detector.setInputSize(searched.shape[1::-1])
        faces = self._detector.detect(searched)[1]
        crops = [self._recogniser.alignCrop(image, face / scale) for face in ([] if faces is None else faces)]
        return [int(np.argmax(GALLERY @ self._recogniser.feature(crop)[0])) for crop in crops]


class FaceRecognition:
    def __init__(self, models: Path) -> None:
        self.version = f"face_recognition {version('face_recognition')}"

    def identify(self, jpeg: bytes, shrink_to: int | None) -> list[int]:
        import face_recognition

        encodings = face_recognition.face_encodings(face_recognition.load_image_file(io.BytesIO(jpeg)))
        return [int(np.argmin(face_recognition.face_distance(GALLERY, encoding))) for encoding in encodings]


def main(name: str, models: str) -> None:
    peer = OpenCv(Path(models)) if name == "opencv5" else FaceRecognition(Path(models))
    print(json.dumps({"version": peer.version}), flush=True)
    for request in map(json.loads, sys.stdin):
        frames = [Path(path).read_bytes() for path in request.get("paths", [])]
        start = time.process_time()
        if isinstance(peer, OpenCv) and "videos" in request:
            faces = sum(peer.watch(path, request["rate"]) for path in request["videos"])
        else:
            faces = sum(len(peer.identify(frame, request["shrink_to"])) for frame in frames)
        print(json.dumps({"seconds": time.process_time() - start, "faces": faces}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
