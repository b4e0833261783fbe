"""Kiosks against a real `facesite serve`, each at 8 frames a second with an attempt every 5 s."""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from http.client import HTTPConnection
from typing import Any

import cv2
import numpy as np
import psutil
from urllib3 import encode_multipart_formdata

from benchmarks.frames import JPEG_QUALITY, VGA, frames
from benchmarks.harness import Row
from benchmarks.sites import new_site
from tests.faces import HEADPOSE, head_pose
from tests.running import RunningSite
from vision.images import decode, encode_jpeg
from vision.liveness import Turn

KIOSKS = (16, 32)
PEOPLE = 1000  # synthetic, beside the heads that visit
HEADS = (1, 2, 3, 4)
FRAME_SECONDS = 1 / 8
FRAMES_PER_VISIT = 40
VISITS = 4
PANS = [0] * 6 + [15] * 3 + [30] * 3 + [45] * 6  # an everyday pace; the room is empty for the rest of a visit
WITHIN_SECONDS = 0.2

# Four heads visit far more often than people do, so the rule against repeats is off: every visit is stored.
SET_UP = f"""
from attendance.kiosks.models import Kiosk
from attendance.models import AttendanceSettings
AttendanceSettings.change(repeat_minutes=0)
print(*(Kiosk.issue(name=str(number), paired=True)[1] for number in range({max(KIOSKS)})))
"""

Body = tuple[bytes, str]


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)  # infinite for a frame that was refused
    accepted: list[bool] = field(default_factory=list)


def run() -> Iterator[Row]:
    if not HEADPOSE.is_dir():
        yield Row("Kiosks", "not run: it needs turning heads from the Head Pose set")
        return
    with new_site(PEOPLE) as site:
        site.start()
        for head in HEADS:
            site.enroll(f"Person {head}", *(head_pose(head, 1, pan) for pan in range(-45, 46, 15)))
            for pan in range(-45, 46, 15):
                _head(head, pan)
        secrets = site.command("shell", "--no-imports", "--command", SET_UP).stdout.split()
        for count in KIOSKS:
            yield from _load(site, secrets[:count])


def _load(site: RunningSite, secrets: list[str]) -> Iterator[Row]:
    server, tally, room = psutil.Process(site.server.pid), Tally(), [_body(jpeg) for jpeg in frames(VGA, 0)]
    used, start = sum(server.cpu_times()[:2]), time.perf_counter()
    with ThreadPoolExecutor(len(secrets)) as pool:
        kiosks = [_Kiosk(site.port, secret, tally) for secret in secrets]
        delays = np.random.default_rng(0).uniform(0, FRAMES_PER_VISIT * FRAME_SECONDS, len(kiosks))
        runs = [
            pool.submit(kiosk.run, HEADS[index % len(HEADS)], room, start + delays[index])
            for index, kiosk in enumerate(kiosks)
        ]
        rate = float(np.mean([each.result() for each in runs]))
    per_frame = (sum(server.cpu_times()[:2]) - used) / len(tally.seconds)
    share = float(np.mean(np.less_equal(tally.seconds, WITHIN_SECONDS)))
    median, slow = np.percentile(tally.seconds, [50, 95], method="higher") * 1000
    result = f"{share:.1%} within 200 ms (median {median:.0f}, 95% {slow:.0f} ms), {rate:.1f} frames a second"
    met = share >= 0.95 and rate >= 0.98 / FRAME_SECONDS
    yield Row(f"{len(secrets)} kiosks", result, "95%" if len(secrets) == KIOSKS[0] else "95% (aim)", met)
    visits = f"{sum(tally.accepted)} of {len(tally.accepted)} visits accepted"
    yield Row("  the server's processor time", f"{per_frame * 1000:.1f} ms a frame; {visits}")


class _Kiosk:
    """One frame in flight. Even an empty room's frames go to an attempt, which costs the most."""

    def __init__(self, port: int, secret: str, tally: Tally) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=10)
        self.secret, self.tally = secret, tally

    def run(self, head: int, room: list[Body], start: float) -> float:
        """The frames a second that it kept up. No visit starts after the planned time."""
        self.start, self.sent = start, 0
        with closing(self.connection):
            self.attempt = self._post("attempts")["id"]
            while time.perf_counter() < start + (VISITS - 0.1) * FRAMES_PER_VISIT * FRAME_SECONDS:
                self._visit(head, room)
        return self.sent / (time.perf_counter() - start)

    def _visit(self, head: int, room: list[Body]) -> None:
        pans, sign, state = PANS, 0, ""
        for index in range(FRAMES_PER_VISIT):
            reply = self._frame(
                _head(head, sign * pans[index]) if index < len(pans) else room[index % len(room)]
            )
            sign = Turn(reply["turn"]).sign if reply.get("turn") else sign
            if reply.get("state") in ("accepted", "rejected") or reply.get("code") == "attempt_over":
                pans, state = [], reply.get("state", "")
                self.attempt = self._post("attempts")["id"]
        self.tally.accepted.append(state == "accepted")

    def _frame(self, body: Body) -> dict[str, Any]:
        time.sleep(max(0, self.start + self.sent * FRAME_SECONDS - time.perf_counter()))
        sent_at = time.perf_counter()
        reply = self._post(f"attempts/{self.attempt}/frames", body)
        self.tally.seconds.append(time.perf_counter() - sent_at if "state" in reply else np.inf)
        self.sent += 1
        return reply

    def _post(self, path: str, body: Body = (b"", "application/json")) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self.secret}", "Content-Type": body[1]}
        self.connection.request("POST", f"/api/v1/kiosk/{path}", body[0], headers)
        return json.load(self.connection.getresponse())


@cache
def _head(head: int, pan: int) -> Body:
    pixels = np.asarray(cv2.resize(decode(head_pose(head, 2, pan).read_bytes()).pixels(), VGA), np.uint8)
    return _body(encode_jpeg(pixels, JPEG_QUALITY))


def _body(jpeg: bytes) -> Body:
    return encode_multipart_formdata({"image": ("frame.jpg", jpeg)})
