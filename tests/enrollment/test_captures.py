import io

import pytest
from PIL import Image, ImageEnhance, ImageFilter

from core.jobs import queue, runner
from core.jobs.runner import run_pending
from core.models import Job
from enrollment import captures, tasks
from enrollment.models import Capture
from enrollment.people.models import Person
from tests.faces import HOPPER, head_pose, needs_shared
from tests.identify import names_in
from vision.faces import POSES


def changed(path, change):
    change(Image.open(path).convert("RGB")).save(file := io.BytesIO(), "JPEG", quality=95)
    return file.getvalue()


def twice(image):
    pair = Image.new("RGB", (2 * image.width, image.height))
    for x in (0, image.width):
        pair.paste(image, (x, 0))
    return pair


def test_an_accepted_capture_keeps_its_crop_and_not_its_upload(enroll):
    person = enroll("Grace Hopper", HOPPER)

    capture = person.captures.get()
    assert (person.status, capture.state, capture.upload) == ("enrolled", "live", None)
    assert Image.open(io.BytesIO(capture.crop)).format == "JPEG"
    assert abs(capture.yaw) < 20


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda image: Image.new("RGB", image.size, "gray"), "no_face"),
        (twice, "several_faces"),
        (lambda image: image.reduce(9), "too_small"),
        (lambda image: image.filter(ImageFilter.GaussianBlur(9)), "blurred"),
        (lambda image: ImageEnhance.Brightness(image).enhance(0.08), "dark"),
    ],
)
def test_an_unfit_photo_is_rejected_with_its_reason(enroll, operator, change, problem):
    person = enroll("Grace Hopper", changed(HOPPER, change))

    capture = person.captures.get()
    assert (person.status, capture.problem, capture.upload, capture.crop) == (
        "not_enrolled",
        problem,
        None,
        None,
    )
    assert capture.reason in operator.get(person.get_absolute_url()).text


@needs_shared
def test_a_face_swapped_in_during_a_sweep_is_rejected_and_profiles_kept(enroll):
    sweep = [head_pose(2 if pan == -15 else 1, 1, pan) for pan in POSES]

    person = enroll("One", *sweep, replace=True)

    assert [c.problem for c in person.captures.all()] == ["different_person" * (pan == -15) for pan in POSES]
    assert names_in(head_pose(1, 2)) + names_in(head_pose(2, 2)) == ["One", None]


def test_the_old_face_stays_until_the_new_one_is_accepted(enroll):
    person = enroll("Someone", HOPPER)
    enroll(person, changed(HOPPER, lambda image: Image.new("RGB", image.size)), replace=True)
    assert names_in(HOPPER) == ["Someone"]

    [new] = captures.submit(person, [captures.Upload.of(HOPPER.read_bytes())], replace=True)
    while Job.objects.exists():
        assert names_in(HOPPER) == ["Someone"]
        runner.run_next()

    assert names_in(HOPPER) == ["Someone"]
    assert list(person.captures.all()) == [new]


def test_removing_the_last_capture_takes_the_person_out_of_the_gallery(enroll, operator):
    person = enroll("Grace Hopper", HOPPER)

    operator.post(f"/people/captures/{person.captures.get().pk}/delete")  # and no job has run yet

    assert Person.objects.get().status == "not_enrolled"
    assert names_in(HOPPER) == [None]


def test_a_capture_that_crashes_its_task_holds_up_nothing_and_can_be_retried(enroll, monkeypatch):
    real = tasks.enroll_photo
    small = changed(HOPPER, lambda image: image.reduce(2))
    with monkeypatch.context() as patch:
        patch.setattr(runner, "FIRST_RETRY_SECONDS", 0)
        patch.setattr(
            tasks, "enroll_photo", lambda method, photo: real(method, photo) if photo.width > 300 else 1 / 0
        )
        person = enroll("Grace Hopper", small, HOPPER)
    assert [capture.problem for capture in person.captures.all()] == ["processing_failed", ""]
    assert names_in(HOPPER) == ["Grace Hopper"]

    queue.retry(Job.objects.all())
    run_pending()

    assert Capture.objects.filter(state="live").count() == 2


def test_a_task_that_runs_twice_changes_nothing(enroll):
    person = enroll("Grace Hopper", HOPPER)
    before = list(Capture.objects.values())

    tasks.process_capture(person.captures.get().pk)
    tasks.review_captures(person.pk)

    assert list(Capture.objects.values()) == before
    assert not Job.objects.exists()
