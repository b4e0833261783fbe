"""Downloads from the Hugging Face hub: the one connection that Facesite makes by itself."""

import os

from vision.model_files import ModelFile, ModelFilesError

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read once, on import

import huggingface_hub as hub

SILENCE_SECONDS = 60  # a download may take any time, as long as bytes keep coming


def fetch(file: ModelFile) -> bytes:
    """Uses the hub's own client, which honours its settings, but without a token or a cache."""
    url, data = hub.hf_hub_url(file.repository, file.name, revision=file.revision), bytearray()
    try:
        with hub.get_session().stream("GET", url, follow_redirects=True, timeout=SILENCE_SECONDS) as response:
            if not response.is_success:
                raise OSError(f"the hub answered {response.status_code} {response.reason_phrase}")
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > file.size:
                    break
    except Exception as error:  # the hub's versions use different HTTP libraries
        cause = " ".join(str(error).split()).rstrip(".") or type(error).__name__
        raise ModelFilesError(f"Cannot download {file.repository}: {cause}.") from error
    if not file.matches(bytes(data)):
        raise ModelFilesError(f"Cannot download {file.repository}: what arrived has the wrong checksum.")
    return bytes(data)
