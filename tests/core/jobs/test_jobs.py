from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from core.jobs import runner
from core.jobs.queue import NotYet, Priority, enqueue, job
from core.jobs.runner import run_pending
from core.models import Job

calls = []
troubles = []
given_up = []


@job("Noting a number", gave_up=given_up.append)
def note(number):
    calls.append(number)
    if troubles:
        raise troubles.pop()


@pytest.fixture(autouse=True)
def quick_retries(db, monkeypatch):
    monkeypatch.setattr(runner, "FIRST_RETRY_SECONDS", 0)
    monkeypatch.setattr(runner, "LEASE_SECONDS", 600)
    monkeypatch.setattr(runner, "OUTAGE_RETRY_SECONDS", 0)
    for record in (calls, troubles, given_up):
        record.clear()


def test_someone_at_a_camera_goes_before_a_bulk_import():
    enqueue(note, 1, priority=Priority.BULK)
    enqueue(note, 2)
    enqueue(note, 3, priority=Priority.CAMERA)

    run_pending()

    assert calls == [3, 2, 1]


def test_like_jobs_run_once():
    for number in (1, 1, 2, 1):
        enqueue(note, number)

    run_pending()

    assert calls == [1, 2]


def test_a_running_job_is_left_alone_until_its_lease_ends():
    enqueue(note, 1)
    Job.objects.update(running=True, due_at=timezone.now() + timedelta(seconds=60))
    enqueue(note, 1)
    assert not runner.run_next()

    Job.objects.update(due_at=timezone.now())
    run_pending()

    assert calls == [1]


def test_a_worker_gives_way_when_another_took_a_like_job_at_the_same_instant():
    enqueue(note, 1)
    enqueue(note, 1)
    mine, theirs = Job.objects.order_by("pk")

    def claim_theirs_too(execute, sql, *arguments):
        if "tries = tries + 1" not in sql:  # so that the claim itself does not see it
            claimed = f"UPDATE facesite_job SET running = TRUE, due_at = '2999-01-01' WHERE id = {theirs.pk}"
            execute(claimed, None, False, arguments[-1])
        return execute(sql, *arguments)

    with connection.execute_wrapper(claim_theirs_too):
        assert not runner.run_next()

    mine.refresh_from_db()
    assert (calls, mine.running, mine.tries) == ([], False, 0)


def test_waiting_and_outages_do_not_use_up_tries():
    troubles.extend([NotYet(), OperationalError("disk full")] * runner.MAX_TRIES)
    enqueue(note, 1)

    run_pending()

    assert not Job.objects.exists()


def test_a_job_that_keeps_killing_its_worker_is_given_up():
    enqueue(note, 1)
    Job.objects.update(running=True, tries=runner.MAX_TRIES)

    run_pending()

    assert (calls, given_up) == ([], [1])


def test_a_failed_job_is_shown_and_can_be_retried(operator):
    troubles.extend([ValueError("Grace Hopper")] * runner.MAX_TRIES)
    enqueue(note, 7)
    run_pending()

    assert operator.get("/healthz").json().items() >= {"pending_jobs": 0, "failed_jobs": 1}.items()
    page = operator.get("/settings/jobs").text
    assert "Noting a number" in page
    assert "Grace Hopper" not in page

    operator.post("/settings/jobs", {"job": Job.objects.get().pk})
    run_pending()
    assert len(calls) == runner.MAX_TRIES + 1
    assert not Job.objects.exists()


def test_operators_are_told_when_no_worker_is_running(operator):
    assert "No worker is running" in operator.get("/people").text
    assert operator.get("/healthz").json().items() >= {"status": "degraded", "worker": "down"}.items()


def test_a_worker_that_is_deep_in_a_long_job_is_up(client):
    enqueue(note, 1)
    runner._claim(Priority.NORMAL)
    assert client.get("/healthz").json()["worker"] == "ok"

    Job.objects.update(due_at=timezone.now())

    assert client.get("/healthz").json()["worker"] == "down"


def test_the_page_speaks_of_redis_only_where_it_is_used(operator, settings, redis_server):
    assert "Redis" not in operator.get("/settings/jobs").text
    settings.REDIS_URL = redis_server.url
    assert "celery -A facesite worker" in operator.get("/settings/jobs").text
    redis_server.stop()
    assert "Start Redis" in operator.get("/settings/jobs").text


def test_a_retraining_that_failed_still_counts_as_pending(client):
    Job.objects.create(task="retrain", priority=Priority.NORMAL, failed=True)

    assert client.get("/healthz").json()["pending_jobs"] == 1
