from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Pipe
from threading import Semaphore

import psutil
import pytest
import requests

from core.serving import overflow
from tests.faces import HOPPER
from tests.running import wait_for


def burst(site, count=24):
    """The names in each answer, or its status."""

    def identify(_):
        reply = requests.post(
            f"{site.url}/api/v1/identify", files={"image": HOPPER.read_bytes()}, headers=site.session.headers
        )
        return ((reply.json()["faces"][0]["person"] or {}).get("name")) if reply.ok else reply.status_code

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(identify, range(count)))


def working_processes(site):
    """Those that have taken an image."""
    children = psutil.Process(site.server.pid).children()
    return [child for child in children if not is_gone(child) and child.io_counters().write_count > 30]


def is_gone(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.long
def test_a_second_process_gives_the_same_answers_and_dies_with_the_first(new_site):
    site = new_site(PYTHONDONTWRITEBYTECODE=1)
    site.program[:0] = ["taskset", "-c", ",".join(map(str, psutil.Process().cpu_affinity()[:2]))]
    person = site.start().enroll("Grace Hopper", HOPPER)
    assert not psutil.Process(site.server.pid).children()

    def second_process():
        assert set(burst(site)) == {"Grace Hopper"}
        return working_processes(site)

    [process] = wait_for(second_process)
    process.kill()
    wait_for(lambda: is_gone(process))
    assert wait_for(lambda: set(burst(site)) - {"Grace Hopper"}) == {503}
    [process] = wait_for(second_process)

    site.api("DELETE", f"people/{person}").raise_for_status()
    assert set(burst(site)) == {None}
    site.server.kill()
    wait_for(lambda: is_gone(process))
    assert "Traceback" not in site.console


def test_an_idle_process_is_stopped_and_its_place_is_freed(monkeypatch):
    ours, theirs = Pipe()
    monkeypatch.setattr(overflow, "_processes", [overflow._Process(ours)])
    del ours
    monkeypatch.setattr(overflow, "_unstarted", places := Semaphore(0))
    overflow.stop_idle()
    assert not theirs.poll()

    monkeypatch.setattr(overflow, "IDLE_SECONDS", -1)
    overflow.stop_idle()

    with pytest.raises(EOFError):
        theirs.recv()
    assert places.acquire(blocking=False)
