"""The web server among stalled clients, on two cores against one, and against OpenCV 5."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial

import numpy as np
import psutil

from benchmarks.frames import VGA, frames
from benchmarks.harness import Row, interleave, timer
from benchmarks.peers import served_opencv
from benchmarks.sites import LeanClient, new_site
from tests.faces import COLLINS, HOPPER
from tests.running import RunningSite
from tests.stalling import HANDSHAKES, STALLS, Served, stalled
from vision.cores import CORES

CLIENTS = 8
ROUND_SECONDS = 1.5


def run() -> Iterator[Row]:
    yield from stalls()
    yield from cores()
    yield from against_opencv()


def stalls() -> Iterator[Row]:
    """Each frame comes on a new connection, once a first one has shown that the server has met them all."""
    for lan in (False, True):
        with new_site() as site:
            served = Served(site, lan)
            served.send_frame()
            kinds = {name: (sent, served.tls) for name, sent in STALLS.items()}
            kinds |= {name: (sent, None) for name, sent in HANDSHAKES.items() if lan}
            for name, (sent, tls) in kinds.items():
                with stalled(site, sent, tls=tls):
                    served.send_frame()
                    slowest = max(timer(served.send_frame, time.perf_counter)() for _ in range(5))
                work = f"An attempt and its frame, beside 1,000 with {name}{', over TLS' if tls else ''}"
                yield Row(work, f"{slowest * 1000:.0f} ms at most", "1000 ms", slowest <= 1)


def cores() -> Iterator[Row]:
    """The client runs on any core, so it takes its time from the server that has both."""
    with ExitStack() as stack:
        sites = [stack.enter_context(new_site(1000)) for _ in range(2)]
        for count, site in enumerate(sites, 1):
            site.program[:0] = ["taskset", "-c", ",".join(map(str, psutil.Process().cpu_affinity()[:count]))]
            site.start().enroll("Grace Hopper", HOPPER)
            site.enroll("Eileen Collins", COLLINS)
        _rate(sites[1], 1, seconds=5)  # it starts its second process
        for work, faces in {"one face": 1, "no face": 0}.items():
            one, two = interleave(*(partial(_rate, site, faces) for site in sites), rounds=4)
            ratio, result = _compared(two, one)
            yield Row(f"Two cores against one, identifying {work}", result, "1.6x", ratio >= 1.6)
        server = psutil.Process(sites[1].server.pid)
        memory = sum(each.memory_full_info().pss for each in (server, *server.children())) / 10**6
        yield Row(
            "Memory of all its processes on two cores, 1,000 people",
            f"{memory:.0f} MB",
            "400 MB",
            memory <= 400,
        )


def against_opencv() -> Iterator[Row]:
    with new_site(1000) as site, served_opencv(CORES) as port:
        site.start().enroll("Grace Hopper", HOPPER)
        site.enroll("Eileen Collins", COLLINS)
        _rate(site, 1, seconds=5)
        for work, faces in {"one face": 1, "no face": 0}.items():
            rates = interleave(partial(_rate, site, faces), partial(_rate, site, faces, port=port), rounds=4)
            yield Row(f"Against OpenCV 5 behind uvicorn, identifying {work}", _compared(*rates)[1])


def _compared(rates: list[float], others: list[float]) -> tuple[float, str]:
    ratio = float(np.median(np.divide(rates, others)))
    return ratio, f"{ratio:.2f}x, {np.median(rates):.0f} against {np.median(others):.0f} requests a second"


def _rate(site: RunningSite, faces: int, seconds: float = ROUND_SECONDS, port: int = 0) -> float:
    jpegs, start = frames(VGA, faces), time.perf_counter()

    def send(count: int) -> int:
        with closing(LeanClient(site, port=port)) as client:
            while time.perf_counter() < start + seconds:
                client.identify(jpegs[count % len(jpegs)])
                count += 1
        return count

    with ThreadPoolExecutor(CLIENTS) as pool:
        return sum(pool.map(send, [0] * CLIENTS)) / (time.perf_counter() - start)
