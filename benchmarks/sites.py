"""Real sites for benchmarks: `facesite serve` in its own process, on loopback."""

import http.client
import json
from collections.abc import Callable, Iterator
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


def image_poster(site: RunningSite, path: str) -> Callable[[bytes], Any]:
    """Posts over one connection with the leanest client, so that the time is the server's."""
    connection = http.client.HTTPConnection("127.0.0.1", site.port)

    @cache
    def form(jpeg: bytes) -> tuple[bytes, str]:
        return encode_multipart_formdata({"image": ("frame.jpg", jpeg, "image/jpeg")})

    def post(jpeg: bytes) -> Any:
        body, kind = form(jpeg)
        headers = {"Authorization": site.session.headers["Authorization"], "Content-Type": kind}
        connection.request("POST", f"/api/v1/{path}", body, headers)
        reply = connection.getresponse()
        content = reply.read()
        assert reply.status < 300, content
        return json.loads(content)

    return post
