"""Downloads from the Hugging Face hub: the one connection that Facesite makes by itself."""

import os
import tempfile
from pathlib import Path

from vision.model_files import ModelFile, ModelFilesError

# The hub's client reads these once, on import.
os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_XET="1")

import huggingface_hub as hub

PATIENCE = 4  # seconds


def fetch(file: ModelFile, folder: Path) -> None:
    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(file.repository, file.name), timeout=PATIENCE, token=False)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as staging:
            path = hub.hf_hub_download(file.repository, file.name, local_dir=staging, token=False)
            file.read(Path(staging))
            Path(path).replace(folder / file.name)
    except Exception as error:
        raise ModelFilesError(f"Cannot download {file.repository}: {type(error).__name__}.") from error
