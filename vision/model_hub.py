"""Downloads from the Hugging Face hub: the one connection that Facesite makes by itself."""

import os
import threading
from collections.abc import Iterator
from queue import Empty, SimpleQueue

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read once, on import

import huggingface_hub as hub

FIRST_BYTE_SECONDS = 4.5  # a site with no internet waits this long before it starts
STALL_SECONDS = 30


class HubError(Exception):
    """The message is the cause, in a few words."""


def fetch(repository: str, name: str, size: int) -> bytes:
    """A public file, with a progress bar on standard error. Reading stops once it is longer than `size`."""
    data = bytearray()
    columns = TextColumn(repository), BarColumn(), DownloadColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(repository, total=size)
        for chunk in _chunks(hub.hf_hub_url(repository, name), size):
            data += chunk
            progress.update(task, completed=len(data))
    return bytes(data)


def _chunks(url: str, limit: int) -> Iterator[bytes]:
    """Another thread receives, because no timeout covers a name lookup or a host with many addresses."""
    received: SimpleQueue[bytes | Exception | None] = SimpleQueue()
    threading.Thread(target=_receive, args=(url, limit, received), daemon=True).start()
    try:
        item = received.get(timeout=FIRST_BYTE_SECONDS)
        while isinstance(item, bytes):
            yield item
            item = received.get(timeout=STALL_SECONDS)
    except Empty:
        raise HubError("the hub did not answer in time") from None
    if item:
        raise item


def _receive(url: str, limit: int, received: SimpleQueue[bytes | Exception | None]) -> None:
    """Uses the hub's own client, which honours its settings, but without its retries and without a token."""
    try:
        with hub.get_session().stream("GET", url, follow_redirects=True, timeout=STALL_SECONDS) as response:
            if not response.is_success:
                received.put(HubError(f"the hub answered {response.status_code} {response.reason_phrase}"))
                return
            for chunk in response.iter_bytes():
                received.put(chunk)
                if (limit := limit - len(chunk)) < 0:
                    break
        received.put(None)
    except Exception as error:  # the hub's versions use different HTTP libraries
        received.put(HubError(" ".join(str(error).split()).rstrip(".") or type(error).__name__))
