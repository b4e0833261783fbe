"""Enrolling from a filmed head turn, by every route."""

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from core.jobs.runner import run_pending
from enrollment.captures import Upload
from enrollment.importing.models import Picture
from enrollment.models import Capture, State
from enrollment.people import changes
from enrollment.people.models import Person
from tests.classroom import class_photo, head_turn, mp4
from tests.enrollment.guided.test_views import Visitor
from tests.enrollment.importing.sources import folder, import_people, zipped
from tests.faces import COLLINS, HOPPER, SHARED, head_pose, needs_shared
from tests.identify import names_in
from vision.faces import POSES
from vision.images import turn
from vision.problems import Problem, UnusableImageError
from vision.video import is_video

pytestmark = pytest.mark.django_db


def frame(*portraits, face=100):
    return class_photo(portraits, face, (400, 240))[0]


def assert_enrolled_from_the_turn(name):
    captures = Person.objects.get(name=name).captures
    assert sorted(captures.filter(state=State.LIVE).values_list("pose", flat=True)) == list(POSES)
    assert not captures.exclude(upload=None).exists()
    assert names_in(head_pose(1, 2, 75)) == [name]


@needs_shared
def test_by_link():
    visitor = Visitor(Client(), changes.invite(Person.objects.create(name="Ada"), "tests"))
    visitor.agree()
    twice = [SimpleUploadedFile(name, head_turn(1)) for name in "ab"]
    assert visitor.post("captures", image=twice).json()["code"] == "one_video"
    assert visitor.enroll(head_turn(1)).context["state"] == "done"
    assert_enrolled_from_the_turn("Ada")


@needs_shared
def test_by_the_api(api):
    pk = api.post("/api/v1/people", {"name": "Ada", "consent": "on paper"}).json()["id"]
    url = f"/api/v1/people/{pk}/captures"
    assert (
        api.post(url, {"image": SimpleUploadedFile("a", head_turn(1)[:300])}).json()["code"]
        == "damaged_video"
    )
    assert not Capture.objects.exists()
    reply = api.post(url, {"image": SimpleUploadedFile("turn.mp4", head_turn(1))})
    assert (reply.status_code, reply.json()["pose"]) == (202, 0)
    run_pending()
    assert_enrolled_from_the_turn("Ada")


@needs_shared
def test_by_import(operator, tmp_path):
    files = {"Ada/VID_0001.MOV": head_turn(1), "Bo.mp4": head_turn(1)[:300]}
    page = operator.post("/people/import", {"file": SimpleUploadedFile("a.zip", zipped(files))}).url
    run_pending()
    assert "The video is damaged" in operator.get(page).text
    assert Picture.objects.count() == len(POSES) and not any(
        is_video(bytes(picture.file)) for picture in Picture.objects.all()
    )
    operator.post(page, {"confirm": "", "consent": "on paper"})
    run_pending()
    assert_enrolled_from_the_turn("Ada")
    assert not Picture.objects.exists()
    assert "0 added, 0 changed, 1 unchanged" in import_people(folder(tmp_path, files))


@needs_shared
def test_someone_who_stands_a_few_steps_away_gives_the_poses_that_they_show():
    assert 1 <= len(Upload.all_in((SHARED / "video/B/milk.mkv").read_bytes())) < len(POSES)


def test_a_video_on_its_side_enrolls(enroll):
    [upload] = Upload.all_in(mp4([turn(frame(HOPPER), 1)] * 2))
    enroll("Grace Hopper", upload.jpeg)
    assert names_in(HOPPER) == ["Grace Hopper"]


@pytest.mark.parametrize(
    ("problem", "frames"),
    [
        (Problem.NO_FACE, lambda: [np.zeros((48, 64, 3), np.uint8)] * 2),
        (Problem.TOO_SMALL, lambda: [frame(HOPPER, face=30), *[np.zeros((240, 400, 3), np.uint8)] * 2]),
        (Problem.SEVERAL_FACES, lambda: [frame(HOPPER), *[frame(HOPPER, COLLINS)] * 2]),
        (Problem.VIDEO_TOO_LONG, lambda: [np.zeros((48, 64, 3), np.uint8)] * 200),
    ],
)
def test_a_video_that_gives_no_pose_says_why(problem, frames):
    with pytest.raises(UnusableImageError, match=problem):
        Upload.all_in(mp4(frames()))
