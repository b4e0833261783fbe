"""Where this machine keeps the model files: in FACESITE_MODELS_DIR, or else in the data folder."""

import threading
from functools import cache
from pathlib import Path

from django.conf import settings

from vision.methods import METHODS, NEURAL_METHOD
from vision.model_files import MINIFASNET, ModelFile, ModelFilesError

REQUIRED = METHODS[NEURAL_METHOD].model_files  # FACESITE_MODELS_DIR must have these; the others are optional
MODEL_FILES = (*dict.fromkeys(file for entry in METHODS.values() for file in entry.model_files), MINIFASNET)

_downloading = threading.Lock()


def own_folder() -> Path:
    return settings.DATA_DIR / "models"


def folder_for(*files: ModelFile) -> Path:
    named = settings.MODELS_DIR
    if named and all(file in REQUIRED or (named / file.name).exists() for file in files):
        return named
    return own_folder()


def has(*files: ModelFile) -> bool:
    """Whether they are here and intact. It is cheap, and never downloads."""
    try:
        for file in files:
            _verify(file, folder_for(*files))
    except ModelFilesError:
        return False
    return True


def obtain(*files: ModelFile) -> Path:
    """Download the files if needed, and return their folder.

    A bad file in FACESITE_MODELS_DIR raises `ModelFilesError`, and is never replaced by a download.
    """
    folder = folder_for(*files)
    for file in files:
        if folder == settings.MODELS_DIR:
            _verify(file, folder)
        elif not has(*files):
            with _downloading:
                file.download(folder)
    return folder


def check_named_folder() -> None:
    obtain(*(file for file in MODEL_FILES if folder_for(file) == settings.MODELS_DIR))


def advice() -> str:
    if settings.MODELS_DIR:
        return "Put the file right, or unset FACESITE_MODELS_DIR to fetch it from the hub."
    return "Connect to the internet, or set FACESITE_MODELS_DIR to a folder with the model files."


@cache
def _verify(file: ModelFile, folder: Path) -> None:
    file.read(folder)
