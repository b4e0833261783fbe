"""Merging and discarding, also while jobs are under way."""

import pytest

from core.jobs import runner
from core.jobs.runner import run_pending
from enrollment import captures, erasure, tasks
from enrollment.models import Capture
from enrollment.people import changes
from tests.enrollment.operators import accept_strays
from tests.faces import COLLINS, HOPPER
from tests.identify import names_in


def submit(person, *photos):
    return captures.submit(person, [captures.Upload.of(photo.read_bytes()) for photo in photos])


def all_are_live():
    return {capture.live for capture in Capture.objects.all()} == {True}


def test_someone_with_a_different_face_of_their_own_is_not_merged_away(enroll, operator):
    hopper = enroll("Grace Hopper", HOPPER)
    held = accept_strays(enroll(enroll("Someone", COLLINS), HOPPER), replace=True)
    page = operator.get(held.get_absolute_url()).text
    assert "has a different face of their own" in page
    assert 'name="merge"' not in page

    assert operator.post(f"/people/{held.pk}/held", {"merge": "", "other": hopper.pk}).status_code == 409
    run_pending()

    assert names_in(HOPPER) + names_in(COLLINS) == ["Grace Hopper", "Someone"]


def test_a_merge_into_a_deactivated_record_keeps_the_person_recognised(enroll):
    old = enroll("Grace Murray", HOPPER)
    changes.set_active(old, False, "test")

    changes.merge(enroll("Grace Hopper", HOPPER), old, "test")
    run_pending()

    assert names_in(HOPPER) == ["Grace Murray"]


def test_merged_captures_go_live_beside_a_later_enrollment(enroll):
    first, second = enroll("First", HOPPER), enroll("Second", HOPPER)
    enroll(first, HOPPER, replace=True)

    changes.merge(second, first, "test")
    run_pending()

    assert all_are_live()


@pytest.mark.parametrize("moment", ["while it is cut", "before its review"])
def test_a_capture_that_is_under_way_follows_a_merge(enroll, monkeypatch, moment):
    first, second = enroll("First", HOPPER), enroll("Second", HOPPER)
    submit(second, HOPPER)
    real = tasks.enroll_photo

    def merge_meanwhile(*arguments):
        monkeypatch.undo()
        changes.merge(second, first, "test")
        return real(*arguments)

    if moment == "while it is cut":
        monkeypatch.setattr(tasks, "enroll_photo", merge_meanwhile)
    else:
        runner.run_next()
        changes.merge(second, first, "test")
    run_pending()

    assert first.captures.count() == 3
    assert all_are_live()


def test_removing_a_waiting_capture_does_not_strand_its_batch(enroll):
    person = enroll("Grace Hopper")
    _, last = submit(person, HOPPER, HOPPER)
    runner.run_next()

    captures.discard(person, Capture.objects.filter(pk=last.pk))
    run_pending()

    assert names_in(HOPPER) == ["Grace Hopper"]


def test_a_held_face_goes_live_when_its_match_loses_their_captures(enroll):
    first = enroll("First", HOPPER)
    enroll("Second", HOPPER)

    captures.discard(first, first.captures.all())
    run_pending()

    assert names_in(HOPPER) == ["Second"]


@pytest.mark.parametrize("leave", [erasure.withdraw, erasure.erase])
def test_the_face_of_someone_who_leaves_does_not_go_live_under_another_name(enroll, leave):
    first, second = enroll("First", HOPPER), enroll("Second", COLLINS)
    assert accept_strays(enroll(second, HOPPER), replace=True).status == "held"

    leave(first, "a test")
    run_pending()

    second.refresh_from_db()
    assert names_in(HOPPER) + names_in(COLLINS) == [None, "Second"]
    assert (second.status, second.captures.count()) == ("enrolled", 1)
