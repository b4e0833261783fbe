"""Photos that come one request at a time, as the API brings them."""

from datetime import timedelta

import pytest
from django.db.models import F

from core.jobs.runner import run_pending
from enrollment import captures, erasure, tasks
from enrollment.models import SITTING, Capture, Feature
from recognition.tasks import switch_method
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared
from tests.identify import names_in
from vision.faces import POSES


def one_by_one(enroll, person, *photos):
    for photo in photos:
        person = enroll(person, photo)
    return person


def problems(person):
    return [capture.problem for capture in person.captures.all()]


def let_the_sitting_end():
    Capture.objects.update(created_at=F("created_at") - SITTING - timedelta(seconds=1))


def test_a_stray_that_came_first_is_outvoted(enroll):
    person = one_by_one(enroll, "Grace Hopper", COLLINS, HOPPER, HOPPER, HOPPER)

    assert problems(person) == ["different_person", "", "", ""]
    assert names_in(HOPPER) + names_in(COLLINS) == ["Grace Hopper", None]


def test_a_stray_waits_for_the_photos_that_are_not_cut_yet(enroll):
    person = enroll("Grace Hopper")
    first, *_ = (
        captures.submit(person, [captures.Upload.of(photo.read_bytes())])[0]
        for photo in (COLLINS, HOPPER, HOPPER)
    )

    tasks.process_capture(first.pk)
    tasks.review_captures(person.pk)
    run_pending()

    assert problems(person) == ["different_person", "", ""]


@pytest.mark.parametrize("settled_by", ["time", "a second photo"])
def test_a_settled_face_is_never_outvoted(enroll, settled_by):
    person = enroll("Grace Hopper", HOPPER)
    if settled_by == "time":
        let_the_sitting_end()
    else:
        enroll(person, HOPPER)

    one_by_one(enroll, person, *[COLLINS] * 4)

    assert names_in(HOPPER) + names_in(COLLINS) == ["Grace Hopper", None]


@needs_shared
@pytest.mark.parametrize("who", [3, 9])
def test_true_poses_are_kept_when_the_profiles_come_first(enroll, who):
    photos = [head_pose(who, 1, pan) for pan in sorted(POSES, key=abs, reverse=True)]

    person = one_by_one(enroll, "One", *photos)

    assert person.captures.filter(live=True).count() == len(POSES)


@pytest.mark.parametrize("ended_by", ["time", "an erasure"])
def test_nothing_of_a_stray_outlasts_the_sitting(enroll, ended_by):
    collins = enroll("Eileen Collins", COLLINS)
    person = one_by_one(enroll, "Grace Hopper", HOPPER, COLLINS)

    if ended_by == "time":
        let_the_sitting_end()
        tasks.forget_old_strays()
    else:
        erasure.erase(collins, "test")

    stray = person.captures.last()
    assert (stray.problem, stray.crop) == ("different_person", None)
    assert not Feature.objects.filter(capture=stray).exists()


def test_a_stray_does_not_return_when_the_true_photo_is_sent_afresh(enroll):
    person = one_by_one(enroll, "Grace Hopper", HOPPER, COLLINS)
    captures.discard(person, person.captures.filter(live=True))

    enroll(person, HOPPER)

    assert names_in(HOPPER) + names_in(COLLINS) == ["Grace Hopper", None]


def test_a_stray_does_not_return_under_a_method_that_cannot_tell(enroll):
    person = one_by_one(enroll, "Grace Hopper", HOPPER, COLLINS)
    switch_method("histogram")

    enroll(person, HOPPER)

    assert problems(person) == ["", "different_person", ""]
