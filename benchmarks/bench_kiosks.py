"""Kiosks against a real `facesite serve`, each at 8 frames a second with an attempt every 5 s."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil

from benchmarks.frames import VGA, frames
from benchmarks.harness import Row
from benchmarks.sites import LeanClient
from benchmarks.visits import EVERYDAY_PANS, HEADS, head_frame, kiosk_site
from tests.faces import HEADPOSE
from tests.running import RunningSite
from vision.liveness import Turn

KIOSKS = (16, 32)
FRAME_SECONDS = 1 / 8
FRAMES_PER_VISIT = 40  # the room is empty once the head has turned
VISITS = 4
WITHIN_SECONDS = 0.2


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)  # infinite for a frame that was refused
    accepted: list[bool] = field(default_factory=list)


def run() -> Iterator[Row]:
    if not HEADPOSE.is_dir():
        yield Row("Kiosks", "not run: it needs turning heads from the Head Pose set")
        return
    with kiosk_site(max(KIOSKS)) as (site, secrets):
        for count in KIOSKS:
            yield from load(site, secrets[:count])


def load(site: RunningSite, secrets: list[str]) -> Iterator[Row]:
    server, tally, room = psutil.Process(site.server.pid), Tally(), frames(VGA, 0)
    used, start = _processor_seconds(server), time.perf_counter()
    with ThreadPoolExecutor(len(secrets)) as pool:
        kiosks = [_Kiosk(LeanClient(site, secret), tally) for secret in secrets]
        delays = np.random.default_rng(0).uniform(0, FRAMES_PER_VISIT * FRAME_SECONDS, len(kiosks))
        runs = [
            pool.submit(kiosk.run, HEADS[index % len(HEADS)], room, start + delays[index])
            for index, kiosk in enumerate(kiosks)
        ]
        rate = float(np.mean([each.result() for each in runs]))
    per_frame = (_processor_seconds(server) - used) / len(tally.seconds)
    share = float(np.mean(np.less_equal(tally.seconds, WITHIN_SECONDS)))
    median, slow = np.percentile(tally.seconds, [50, 95], method="higher") * 1000
    result = f"{share:.1%} within 200 ms (median {median:.0f}, 95% {slow:.0f} ms), {rate:.1f} frames a second"
    met = share >= 0.95 and rate >= 0.98 / FRAME_SECONDS
    yield Row(f"{len(secrets)} kiosks", result, "95%" if len(secrets) == KIOSKS[0] else "95% (aim)", met)
    visits = f"{sum(tally.accepted)} of {len(tally.accepted)} visits accepted"
    yield Row("  the server's processor time", f"{per_frame * 1000:.1f} ms a frame; {visits}")


def _processor_seconds(server: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (server, *server.children()))


class _Kiosk:
    """One frame in flight. Even an empty room's frames go to an attempt, which costs the most."""

    def __init__(self, client: LeanClient, tally: Tally) -> None:
        self.client, self.tally = client, tally

    def run(self, head: int, room: list[bytes], start: float) -> float:
        """The frames a second that it kept up. No visit starts after the planned time."""
        self.start, self.sent = start, 0
        with closing(self.client):
            self.attempt = self.client.post("kiosk/attempts")["id"]
            while time.perf_counter() < start + (VISITS - 0.1) * FRAMES_PER_VISIT * FRAME_SECONDS:
                self._visit(head, room)
        return self.sent / (time.perf_counter() - start)

    def _visit(self, head: int, room: list[bytes]) -> None:
        pans, sign, state = EVERYDAY_PANS, 0, ""
        for index in range(FRAMES_PER_VISIT):
            reply = self._frame(
                head_frame(head, sign * pans[index]) if index < len(pans) else room[index % len(room)]
            )
            sign = Turn(reply["turn"]).sign if reply.get("turn") else sign
            if reply.get("state") in ("accepted", "rejected") or reply.get("code") == "attempt_over":
                pans, state = [], reply.get("state", "")
                self.attempt = self.client.post("kiosk/attempts")["id"]
        self.tally.accepted.append(state == "accepted")

    def _frame(self, jpeg: bytes) -> dict[str, Any]:
        time.sleep(max(0, self.start + self.sent * FRAME_SECONDS - time.perf_counter()))
        sent_at = time.perf_counter()
        reply = self.client.post(f"kiosk/attempts/{self.attempt}/frames", jpeg)
        self.tally.seconds.append(time.perf_counter() - sent_at if "state" in reply else np.inf)
        self.sent += 1
        return reply
