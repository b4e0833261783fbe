import re

import pytest

from core.jobs.runner import run_next, run_pending
from enrollment.erasure import withdraw
from recognition.lab import tasks
from recognition.lab.models import Confusion, Evaluation
from recognition.tasks import switch_method
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared
from vision.methods import METHOD_NAMES

URL = "/lab/evaluation"


def finish(client):
    while run_next():
        pass
    return client.get(URL)


@pytest.fixture
def pair(enroll):
    return enroll("Grace", HOPPER, HOPPER), enroll("Eileen", COLLINS, COLLINS)


def test_it_runs_as_a_job_and_reports_every_method(operator, pair):
    assert "Not evaluated yet" in operator.get(URL).text
    assert "Evaluating" in operator.post(URL, follow=True).text
    page = finish(operator)
    assert list(page.context["totals"]) == list(METHOD_NAMES)
    assert page.context["totals"]["sface"] == (2, 2, 2, 0)
    assert [(c.person, c.other) for c in page.context["confusions"]] == [pair]


@needs_shared
def test_results_by_yaw_and_by_number_of_poses(operator, enroll):
    for person in (1, 4):
        enroll(f"Person {person}", *(head_pose(person, 1, pan) for pan in (-45, -30, 0, 15, 30)))
    operator.post(URL)
    page = finish(operator)
    assert page.context["totals"]["sface"].probes == 10
    assert page.context["by_yaw"].rows["sface"].count(100) >= 4
    by_count = page.context["by_count"]  # two of their five poses are tried, so at most three are enrolled
    assert (by_count.columns, by_count.rows["sface"]) == ([1, 2, 3], [100] * 3)


def test_the_method_that_is_live_now_is_marked(operator, pair):
    operator.post(URL)
    finish(operator)

    switch_method("lbph")

    assert re.findall(r'([\w-]+) <span class="badge success">live', finish(operator).text) == ["lbph"]


def test_one_photo_each_is_explained(operator, enroll):
    enroll("Grace", HOPPER)
    operator.post(URL)
    assert "needs people with two captures" in finish(operator).text


def test_results_hold_nothing_of_someone_who_withdrew(operator, pair):
    operator.post(URL)
    assert "Grace" in finish(operator).text
    withdraw(pair[0], "a test")
    assert not Confusion.objects.exists()
    assert "Grace" not in operator.get(URL).text


def test_a_running_job_cannot_bring_them_back(operator, pair, monkeypatch):
    find = tasks._closest_pairs

    def withdraw_meanwhile(*arguments):
        pairs = find(*arguments)
        assert pairs
        withdraw(pair[0], "a test")
        return pairs

    monkeypatch.setattr(tasks, "_closest_pairs", withdraw_meanwhile)
    operator.post(URL)
    assert finish(operator).context["run"].finished_at
    assert not Confusion.objects.exists()


def test_a_restart_and_a_change_of_method_leave_one_consistent_run(operator, pair):
    operator.post(URL)
    run_next()
    operator.post(URL)
    switch_method("eigenfaces")
    run_pending()
    finish(operator)
    assert Evaluation.objects.get().live_method == "eigenfaces"
    assert Confusion.objects.get().distance > 1000
