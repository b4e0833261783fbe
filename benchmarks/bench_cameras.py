"""Door cameras inside a real `facesite serve`, beside four kiosks. Their senders share the cores."""

import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import numpy as np

from benchmarks import bench_kiosks
from benchmarks.doors import FPS, VISIT_FRAMES, cameras_process, door_cameras
from benchmarks.harness import Row
from benchmarks.visits import kiosk_site
from tests.devices.cameras.servers import MEDIAMTX
from tests.faces import HEADPOSE
from tests.running import RunningSite, wait_for

CAMERAS, KIOSKS = (8, 16), 4
POLL_SECONDS = 0.02
VISIT_SECONDS = VISIT_FRAMES / FPS
NAMED = "SELECT id, source_name FROM recognition_recognition WHERE source = 'camera' AND person_id NOT NULL"


def run() -> Iterator[Row]:
    if not (HEADPOSE.is_dir() and MEDIAMTX):
        yield Row("Cameras", "not run: it needs the Head Pose set and MediaMTX")
        return
    with (
        kiosk_site(KIOSKS) as (site, secrets),
        closing(sqlite3.connect(site.data_dir / "facesite.sqlite3")) as database,
    ):
        for count in CAMERAS:
            yield from _load(site, database, secrets, count)


def _load(site: RunningSite, database: sqlite3.Connection, secrets: list[str], count: int) -> Iterator[Row]:
    with door_cameras(site, count) as doors, ThreadPoolExecutor(1) as pool:
        streaming = "SELECT count(*) FROM cameras_camera WHERE streaming"
        wait_for(lambda: database.execute(streaming).fetchone() == (count,), what="the cameras")
        process, start = cameras_process(site), time.perf_counter()
        used = sum(process.cpu_times()[:2])
        kiosks = pool.submit(lambda: next(bench_kiosks.load(site, secrets)))
        named: dict[tuple[int, str], float] = {}  # when another program could first read each name
        while not wait([kiosks], POLL_SECONDS).done:
            named = dict.fromkeys(database.execute(NAMED), time.perf_counter()) | named
        end = time.perf_counter()
        cores, memory = (sum(process.cpu_times()[:2]) - used) / (end - start), process.memory_info().rss
    seconds = [
        min(
            (
                at - entered
                for (_id, camera), at in named.items()
                if camera == name and 0 < at - entered < VISIT_SECONDS
            ),
            default=np.inf,
        )
        for name, times in doors.entered.items()
        for entered in times
        if start < entered < end - VISIT_SECONDS
    ]
    median, slow, slowest = np.percentile(seconds, [50, 95, 100], method="higher")
    result = f"{np.isfinite(seconds).sum()} of {len(seconds)} visits named; "
    result += f"median {median:.2f} s, 95% {slow:.2f} s, slowest {slowest:.2f} s"
    yield Row(
        f"{count} cameras: time to a name", result, "1 s" if count == CAMERAS[0] else "1 s (aim)", slow <= 1
    )
    yield Row("  the cameras' process", f"{cores:.2f} of a core, {memory / 2**20:.0f} MB")
    yield Row(f"  {KIOSKS} kiosks beside them", kiosks.result().result, "95%", kiosks.result().met)
