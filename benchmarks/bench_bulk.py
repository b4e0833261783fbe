"""The longest that a kiosk's frame and a check-in wait, and the server's peak memory, during heavy work."""

import io
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import partial

import psutil
import requests
from PIL import Image

from benchmarks.harness import Row
from benchmarks.sites import LeanClient
from benchmarks.visits import head_frame, kiosk_site
from tests.faces import HEADPOSE
from tests.running import RunningSite, wait_for

LOG_IN = """
from django.test import Client
from core.accounts.models import Account, Role
client, account = Client(), Account.objects.create(username="admin", role=Role.ADMINISTRATOR)
client.force_login(account, "django.contrib.auth.backends.ModelBackend")
print(client.cookies["facesite_session"].value)
"""
RETRAIN = "from recognition.tasks import request_retraining; request_retraining()"
CSRF = "a" * 32


def run() -> Iterator[Row]:
    if not HEADPOSE.is_dir():
        yield Row("Bulk work", "not run: it needs heads from the Head Pose set")
        return
    with kiosk_site(1) as (site, [secret]), requests.Session() as browser:
        browser.trust_env = False
        session = site.command("shell", "-v0", "-c", LOG_IN).stdout.strip()
        browser.cookies.update({"facesite_session": session, "facesite_csrf": CSRF})
        browser.headers["X-CSRFToken"] = CSRF
        for title, work in cases(site, browser):
            yield watch(site, secret, title, work)


def cases(site: RunningSite, browser: requests.Session) -> Iterator[tuple[str, Callable[[], object]]]:
    heic = _photo("HEIF", (8064, 6048), tile_size=512, enc_params={"preset": "ultrafast"})
    for title, photo in {
        "48-megapixel HEIC": heic,
        "108-megapixel JPEG": _photo("JPEG", (12_000, 9000)),
    }.items():
        yield title, partial(site.api, "POST", "identify", files={"image": photo})
    rows = "".join(f"Member {n},m{n},Team {n % 400}\n" for n in range(10_000))
    yield (
        "10,000 rows in 400 groups",
        partial(import_file, site, browser, "a.csv", f"Name,ID,Group\n{rows}".encode()),
    )
    yield "Their totals as xlsx", partial(browser.get, f"{site.url}/timesheets/totals/export?format=xlsx")
    yield "Retraining", lambda: (site.command("shell", "-c", RETRAIN), site.wait_until_idle())


def import_file(site: RunningSite, browser: requests.Session, name: str, file: bytes) -> None:
    preview = browser.post(f"{site.url}/people/import", files={"file": (name, file)})
    wait_for(lambda: not site.health()["pending_jobs"], 600)
    browser.post(preview.url, {"confirm": "", "consent": "benchmark"}).raise_for_status()
    wait_for(lambda: not site.health()["pending_jobs"], 600)
    browser.post(preview.url, {"close": ""}).raise_for_status()


def watch(site: RunningSite, secret: str, title: str, work: Callable[[], object]) -> Row:
    server, waits, start = psutil.Process(site.server.pid), [0.0], time.perf_counter()
    before = _memory(server)
    with closing(LeanClient(site, secret)) as kiosk, ThreadPoolExecutor(2) as pool:
        working = pool.submit(work)
        peak = pool.submit(lambda: max((_memory(server) for _ in iter(working.done, True)), default=before))
        while not working.done():
            entry = {"person": len(waits) % 1000 + 1, "direction": "in", "reason": "benchmark"}
            sent = time.perf_counter()
            attempt = kiosk.post("kiosk/attempts")["id"]
            assert "state" in kiosk.post(f"kiosk/attempts/{attempt}/frames", head_frame(1, 0))
            site.api(
                "POST", "check-ins", json=entry | {"at": datetime.now(UTC).isoformat()}
            ).raise_for_status()
            waits.append(time.perf_counter() - sent)
            time.sleep(0.1)
    if isinstance(reply := working.result(), requests.Response):
        reply.raise_for_status()
    grown, took = (peak.result() - before) / 10**6, time.perf_counter() - start
    words = f"waited {max(waits):.2f} s, {grown:+.0f} MB, in {took:.1f} s"
    return Row(title, words, "1 s, 400 MB", max(waits) <= 1 and grown <= 400)


def _memory(server: psutil.Process) -> int:
    time.sleep(0.02)
    with suppress(psutil.NoSuchProcess):
        return sum(process.memory_info().rss for process in (server, *server.children(recursive=True)))
    return 0


def _photo(kind: str, size: tuple[int, int], **options: object) -> bytes:
    Image.open(io.BytesIO(head_frame(1, 0))).resize(size).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()
