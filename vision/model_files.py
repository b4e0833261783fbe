"""The two published model files: where they come from, and proof that they are intact."""

import hashlib
import tempfile
from dataclasses import dataclass
from pathlib import Path


class ModelFilesError(Exception):
    """The model files cannot be had. The message is one line for the administrator."""


@dataclass(frozen=True)
class ModelFile:
    repository: str
    name: str
    size: int
    sha256: str

    def read(self, folder: Path) -> bytes:
        """The file's bytes, exactly as published."""
        path = folder / self.name
        try:
            data = path.read_bytes()
        except OSError as error:
            raise ModelFilesError(f"Cannot read the model file {path}: {error.strerror}.") from error
        if not self.matches(data):
            raise ModelFilesError(f"The model file {path} is damaged: its checksum is wrong.")
        return data

    def matches(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256


YUNET = ModelFile(
    "opencv/face_detection_yunet",
    "face_detection_yunet_2023mar_int8bq.onnx",
    122_489,
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
SFACE = ModelFile(
    "opencv/face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    10_667_852,
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
MODEL_FILES = (YUNET, SFACE)


def verify(folder: Path) -> None:
    """Raise `ModelFilesError` unless the folder holds both files, intact."""
    for file in MODEL_FILES:
        file.read(folder)


def download(folder: Path) -> None:
    """Fetch whatever is missing or damaged from the Hugging Face hub, or raise `ModelFilesError`."""
    for file in MODEL_FILES:
        try:
            file.read(folder)
        except ModelFilesError:
            _save(_fetch(file), folder / file.name)


def _fetch(file: ModelFile) -> bytes:
    from vision.model_hub import HubError, fetch

    try:
        data = fetch(file.repository, file.name, file.size)
    except HubError as error:
        raise ModelFilesError(f"Cannot download {file.repository}: {error}.") from error
    if not file.matches(data):
        raise ModelFilesError(f"Cannot download {file.repository}: what arrived has the wrong checksum.")
    return data


def _save(data: bytes, path: Path) -> None:
    """The file appears whole or not at all."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as staging:
            staged = Path(staging, path.name)
            staged.write_bytes(data)
            staged.replace(path)
    except OSError as error:
        raise ModelFilesError(f"Cannot save the model file {path}: {error.strerror}.") from error
