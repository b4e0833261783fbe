"""Published model files: where they come from, and proof that they are intact."""

import hashlib
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

LFS_STUB = b"version https://git-lfs"


class ModelFilesError(Exception):
    """The model files cannot be had. The message is one line for the administrator."""


@dataclass(frozen=True)
class ModelFile:
    repository: str
    name: str
    size: int
    sha256: str
    revision: str = "main"
    # Accepts another export of the same weights, except in a download.
    check: Callable[[bytes], bool] | None = None

    def read(self, folder: Path) -> bytes:
        path = folder / self.name
        try:
            data = path.read_bytes()
        except OSError as error:
            raise ModelFilesError(f"Cannot read the model file {path}: {error.strerror}.") from error
        if data.startswith(LFS_STUB):
            raise ModelFilesError(f"The model file {path} is only a Git LFS stub: run `git lfs pull`.")
        if not self.accepts(data):
            raise ModelFilesError(f"The model file {path} is damaged: its checksum is wrong.")
        return data

    def matches(self, data: bytes) -> bool:
        return hashlib.sha256(data).hexdigest() == self.sha256

    def accepts(self, data: bytes) -> bool:
        return self.matches(data) or bool(self.check and self.check(data))

    def download(self, folder: Path) -> None:
        """Fetch it from the Hugging Face hub, unless the folder has it intact."""
        try:
            self.read(folder)
        except ModelFilesError:
            from vision.model_hub import fetch  # its libraries are slow to import

            self.save(fetch(self), folder)

    def save(self, data: bytes, folder: Path) -> None:
        """The file appears whole or not at all."""
        # Not with `tempfile`, which on Windows spins in a folder that it may not write to.
        path, staged = folder / self.name, folder / f".{uuid.uuid4()}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                staged.write_bytes(data)
                staged.replace(path)
            finally:
                staged.unlink(missing_ok=True)
        except OSError as error:
            raise ModelFilesError(f"Cannot save the model file {path}: {error.strerror}.") from error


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


def _has_minifasnet_weights(data: bytes) -> bool:
    from vision.liveness.passive import has_the_weights  # its libraries are slow to import

    return has_the_weights(data)


MINIFASNET = ModelFile(
    "garciafido/minifasnet-v2-anti-spoofing-onnx",
    "minifasnet_v2.onnx",
    2_000_000,  # at most
    "d7b3cd9ba8a7ceb13baa8c4720902e27ca3112eff52f926c08804af6b6eecc7b",
    revision="d29c87568ca9b5662da803b10f217c4db20b142b",
    check=_has_minifasnet_weights,
)
