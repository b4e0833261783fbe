"""The two published model files: where they come from, and proof that they are intact."""

import hashlib
from dataclasses import dataclass
from pathlib import Path


class ModelFilesError(Exception):
    """The model files cannot be had. The message is one line for the administrator."""


@dataclass(frozen=True)
class ModelFile:
    repository: str
    name: str
    sha256: str

    def read(self, folder: Path) -> bytes:
        """The file's bytes, exactly as published."""
        path = folder / self.name
        try:
            data = path.read_bytes()
        except OSError as error:
            raise ModelFilesError(f"Cannot read the model file {path}: {error.strerror}.") from error
        if hashlib.sha256(data).hexdigest() != self.sha256:
            raise ModelFilesError(f"The model file {path} is damaged: its checksum is wrong.")
        return data


YUNET = ModelFile(
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar_int8bq.onnx",
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
SFACE = ModelFile(
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
MODEL_FILES = (YUNET, SFACE)


def verify(folder: Path) -> None:
    """Raise `ModelFilesError` unless the folder holds both files, intact."""
    for file in MODEL_FILES:
        file.read(folder)


def download(folder: Path) -> None:
    """Fetch whatever is missing or damaged from the Hugging Face hub, or raise `ModelFilesError`."""
    from vision.model_hub import fetch

    for file in MODEL_FILES:
        try:
            file.read(folder)
        except ModelFilesError:
            fetch(file, folder)
