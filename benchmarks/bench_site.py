"""A real server with synthetic people: the cost of HTTP, the wait after enrolling, and memory."""

import time
from collections.abc import Iterator

import numpy as np
import psutil

from benchmarks.bench_identify import synthetic_matcher
from benchmarks.frames import VGA, frames
from benchmarks.harness import Row, interleave, one_core, time_row, timer
from benchmarks.sites import LeanClient, new_site
from tests.faces import COLLINS, HOPPER
from tests.running import RunningSite
from vision.images import decode
from vision.pipeline import identify

SOAK_FRAMES = 20_000
MEGABYTE = 10**6


def run() -> Iterator[Row]:
    with new_site(1000) as site:
        yield _cost_of_http(site)
        yield from _memory(site)
    with new_site(10_000) as site:
        yield _wait_after_enrolling(site.start())


def _cost_of_http(site: RunningSite) -> Row:
    matcher, jpegs = synthetic_matcher(1000), frames(VGA, 1)
    with one_core():
        site.start().enroll("Grace Hopper", HOPPER)
        site.enroll("Eileen Collins", COLLINS)
        post = LeanClient(site).identify
        assert all(post(jpeg)[0]["person"] for jpeg in jpegs)
        served, direct = interleave(
            timer(lambda: [post(jpeg) for jpeg in jpegs], time.perf_counter),
            timer(lambda: [identify(matcher, decode(jpeg)) for jpeg in jpegs], time.perf_counter),
            rounds=40,
        )
        site.stop()
    added = (np.subtract(served, direct) / len(jpegs)).tolist()
    return time_row("What HTTP, the key check and the history add to an identification", added, 4)


def _memory(site: RunningSite) -> Iterator[Row]:
    post, jpegs = LeanClient(site.start()).identify, [*frames(VGA, 1), *frames(VGA, 0)]
    server, sizes = psutil.Process(site.server.pid), []
    for count in range(1, SOAK_FRAMES + 1):
        post(jpegs[count % len(jpegs)])
        if count % 2000 == 0:
            sizes.append(server.memory_info().rss / MEGABYTE)
    yield Row("Memory of `facesite serve`, 1,000 people", f"{max(sizes):.0f} MB", "400 MB", max(sizes) <= 400)
    growth = sizes[-1] - sizes[0]
    yield Row(f"Its growth from frame 2,000 to {SOAK_FRAMES:,}", f"{growth:+.1f} MB", "flat", growth < 5)
    site.stop()


def _wait_after_enrolling(site: RunningSite) -> Row:
    """From sending the eleven frames, as the guided capture does, until the API gives the name."""
    jpegs, post = frames(VGA, 1, 22)[::2], LeanClient(site).identify

    def wait() -> float:
        person = site.enroll("Eileen Collins")
        link = site.api("POST", f"people/{person}/invitations").json()["url"]
        site.session.get(link).raise_for_status()
        form = {"csrfmiddlewaretoken": site.session.cookies["facesite_csrf"]}
        start = time.perf_counter()
        site.session.post(
            f"{link}/captures", form, files=[("image", jpeg) for jpeg in jpegs]
        ).raise_for_status()
        while not post(jpegs[0])[0]["person"]:
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        site.api("DELETE", f"people/{person}")
        site.wait_until_idle()
        return seconds

    [waits] = interleave(wait, rounds=7)
    return time_row("Eleven poses sent until recognised, 10,000 people", waits, 1000)
