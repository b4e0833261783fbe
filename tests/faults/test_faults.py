"""Whatever was acknowledged is there afterwards, once, and the site recovers by itself."""

import random
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests

from benchmarks.frames import FULL_HD, frames
from core.jobs.runner import MAX_TRIES
from tests.faces import COLLINS, HOPPER, MODELS_DIR
from tests.running import wait_for

pytestmark = pytest.mark.long


def test_kill_9_at_fifty_moments(deployment):
    moments, site = random.Random(50), deployment.site

    with deployment.busy():
        for number in range(50):
            if number % 2:  # the others may fall while it is still recovering
                deployment.wait_for_progress()
            of_worker = deployment.worker and moments.random() < 0.5
            time.sleep(moments.uniform(1, 3) if of_worker else moments.uniform(0.05, 1.2))
            # A job that is cut short on each of its tries is rightly taken for the cause.
            wait_for(lambda: deployment.most_tries() < MAX_TRIES - 1, what="a job on its last tries")
            if of_worker:
                deployment.kill_worker()
                deployment.start_worker()
            else:
                site.stop(signal.SIGKILL)
                site.start()

    deployment.assert_nothing_lost()
    assert min(deployment.visits, len(deployment.entries), len(deployment.captures)) >= 20


def test_check_in_carries_on_while_redis_is_stopped_and_emptied(many_machines, redis_server):
    site = many_machines.site

    with many_machines.busy():
        redis_server.stop()
        wait_for(lambda: site.health()["pending_jobs"] > 12, what="work to pile up")
        for _ in range(4):
            many_machines.wait_for_progress()
        assert site.health().items() >= {"status": "degraded", "broker": "down"}.items()
    redis_server.start()

    many_machines.assert_nothing_lost()


def test_a_worker_outlives_redis_dying_in_the_middle_of_its_messages(many_machines, redis_server):
    site, moments = many_machines.site, random.Random(8)
    flood = "from core.jobs.queue import *\nwhile True: nudge(); time.sleep(0.002)"
    flooding = site.spawn(*site.program, "shell", "-c", flood)

    for _ in range(5):
        wait_for(lambda: redis_server.commands("brpop") > 200, what="the worker to take messages")
        time.sleep(moments.uniform(0, 0.2))
        redis_server.stop()
        redis_server.start()
    flooding.kill()

    site.enroll("Grace Hopper", HOPPER)
    assert site.names_in(HOPPER) == ["Grace Hopper"]


def test_postgresql_crashes_and_comes_back(many_machines, postgres_server):
    with many_machines.busy():
        wait_for(lambda: many_machines.visits)
        postgres_server.stop()
        refused = many_machines.site.api("POST", "identify", files={"image": COLLINS.read_bytes()})
        assert (refused.status_code, refused.json()["code"]) == (503, "storage_unavailable")
        assert requests.get(f"{many_machines.site.url}/login").status_code == 503
        assert many_machines.site.health()["database"] == "down"
        time.sleep(3)
        postgres_server.start()
        many_machines.wait_for_progress()

    many_machines.assert_nothing_lost()


def test_frames_may_land_on_any_web_process_and_an_erasure_reaches_all(many_machines, new_site):
    first = many_machines.site
    shared = {name: first.env[name] for name in ("FACESITE_DATABASE_URL", "FACESITE_REDIS_URL")}
    second = new_site(**shared).start()
    assert many_machines.visit(first, second)
    assert second.names_in(COLLINS) == ["Eileen Collins"]

    many_machines.kill_worker()
    first.api("DELETE", f"people/{many_machines.visitor}")

    assert second.names_in(COLLINS) == [None]


def test_messages_delivered_many_times_to_two_workers_do_the_work_once(many_machines):
    many_machines.start_worker()
    flood = "from core.jobs.queue import nudge\nfor _ in range(500): nudge()"

    with many_machines.busy():
        many_machines.site.command("shell", "-c", flood)
        wait_for(lambda: len(many_machines.captures) > 12)

    many_machines.assert_nothing_lost()


def test_a_full_disk_refuses_clearly_and_loses_nothing(one_machine):
    server = psutil.Process(one_machine.site.server.pid)
    unlimited = server.rlimit(psutil.RLIMIT_FSIZE)

    with one_machine.busy():
        wait_for(lambda: one_machine.visits)
        server.rlimit(psutil.RLIMIT_FSIZE, (1, unlimited[1]))  # every write now fails, as on a full disk
        refused = one_machine.site.api("POST", "people", json={"name": "Late", "consent": "in a test"})
        assert (refused.status_code, refused.json()["code"]) == (503, "storage_unavailable")
        time.sleep(4)
        server.rlimit(psutil.RLIMIT_FSIZE, unlimited)
        one_machine.wait_for_progress()

    one_machine.assert_nothing_lost()


def test_a_corrupt_stored_gallery_is_rebuilt(deployment):
    site = deployment.site
    site.stop()
    site.command(
        "shell", "-c", "from recognition.models import StoredGallery as G; G.objects.update(packed=b'rot')"
    )

    site.start()

    deployment.assert_nothing_lost()


def test_a_corrupt_model_file_stops_the_site_and_never_weakens_it(new_site, tmp_path):
    models = shutil.copytree(MODELS_DIR, tmp_path / "models")
    site = new_site(FACESITE_MODELS_DIR=models).start()
    site.enroll("Grace Hopper", HOPPER)
    site.stop()
    [file] = models.glob("*sface*.onnx")
    file.write_bytes(file.read_bytes()[:-1] + b"x")

    assert file.name in site.command("serve", "--port", site.port, check=False).stderr

    shutil.copy(MODELS_DIR / file.name, file)
    assert site.start().names_in(HOPPER) == ["Grace Hopper"]


def test_overload_is_refused_with_retry_after(site):
    [frame], headers = frames(FULL_HD, 10, 1), dict(site.session.headers)

    def identify(_):
        return requests.post(
            f"{site.url}/api/v1/identify", headers=headers, files={"image": frame}, timeout=60
        )

    with ThreadPoolExecutor(100) as pool:
        replies = list(pool.map(identify, range(200)))

    refused = [reply for reply in replies if not reply.ok]
    assert 0 < len(refused) < len(replies)
    assert {reply.status_code for reply in refused} <= {429, 503}
    assert all(reply.headers["Retry-After"] for reply in refused)
    assert identify(None).ok
