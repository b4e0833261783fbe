"""OpenCV behind uvicorn, with nothing else: no key, no history and no parsing of the form."""

import json
import os
from pathlib import Path
from typing import Any

from worker import OpenCv

JPEG_START = b"\xff\xd8"
opencv = OpenCv(Path(os.environ["PEER_MODELS"]))


async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    body, more = b"", True
    while more:
        message = await receive()
        body, more = body + message["body"], message["more_body"]
    answer = json.dumps({"faces": opencv.identify(body[body.index(JPEG_START) :], None)}).encode()
    await send(
        {"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"%d" % len(answer))]}
    )
    await send({"type": "http.response.body", "body": answer})
