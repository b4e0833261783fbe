"""Real sites for benchmarks: `facesite serve` in its own process, on loopback."""

import http.client
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from urllib3 import encode_multipart_formdata

from tests.running import RunningSite


@contextmanager
def new_site(people: int = 0, **variables: str) -> Iterator[RunningSite]:
    """Not yet started, with this many synthetic people of eleven poses each."""
    with TemporaryDirectory() as folder, closing(RunningSite(Path(folder), **variables)) as site:
        assert site.session  # making its key also prepares the site
        if people:
            site.command("shell", "-c", f"from benchmarks.synthetic import enroll; enroll({people})")
        yield site


class LeanClient:
    """Posts over one connection with the least work of its own, so that the time is the server's."""

    def __init__(self, site: RunningSite, secret: str = "", port: int = 0) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port or site.port, timeout=10)
        self._authorization = f"Bearer {secret}" if secret else site.session.headers["Authorization"]

    def post(self, path: str, jpeg: bytes = b"") -> Any:
        body, kind = _form(jpeg) if jpeg else (b"", "application/json")
        headers = {"Authorization": self._authorization, "Content-Type": kind}
        self._connection.request("POST", f"/api/v1/{path}", body, headers)
        return json.load(self._connection.getresponse())

    def identify(self, jpeg: bytes) -> list[dict[str, Any]]:
        return self.post("identify", jpeg)["faces"]

    def close(self) -> None:
        self._connection.close()


@cache
def _form(jpeg: bytes) -> tuple[bytes, str]:
    return encode_multipart_formdata({"image": ("frame.jpg", jpeg, "image/jpeg")})
