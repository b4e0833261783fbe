from base64 import b64decode
from datetime import date

import cv2
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.timezone import get_current_timezone

from attendance.roll_call import lines
from attendance.schedules import changes
from attendance.schedules.models import SetMark
from core.accounts.permissions import Role
from core.once.models import Submission
from enrollment.people.models import Person
from recognition.models import Recognition
from tests.attendance.conftest import add_shift, enter, local, marks_of
from tests.attendance.pages.test_today import roll_call
from tests.classroom import class_jpeg, class_photo, mp4, pan
from tests.faces import COLLINS, HOPPER
from tests.groups import group_of, limited_account
from vision.faces import Box
from vision.images import decode, encode_jpeg, turn

DAY = "2025-03-03"


@pytest.fixture
def lesson(clock, team):
    clock(f"{DAY} 09:10")
    return add_shift(team, "Maths", "09:00", "09:45")


def join(*names):
    people = [Person.objects.create(name=name, created_at=local("2025-01-01")) for name in names]
    group_of("Team", *people, since=local("2025-01-01"))
    return people


def look(client, lesson, file, **headers):
    image, url = SimpleUploadedFile("class", file), f"/shifts/{lesson.pk}/register/faces?date={DAY}"
    return client.post(url, {"image": image}, headers={"Accept": "application/json"} | headers)


def form_of(client, lesson):
    pupils = client.get(f"/shifts/{lesson.pk}/register?date={DAY}").context["pupils"]
    return {f"{field}-{one.person.pk}": one.unless_found for one in pupils for field in ("mark", "was")}


def test_only_the_class_is_named_and_nothing_is_stored(lesson, team, enroll, operator):
    grace, _eileen = enroll("Grace Hopper", HOPPER), enroll("Eileen Collins", COLLINS)
    Person.objects.update(created_at=local("2025-01-01"))
    group_of("Team", grace, since=local("2025-01-01"))
    teacher = limited_account(team)
    token = str(teacher.get(f"/shifts/{lesson.pk}/register").context["csrf_token"])
    row = class_photo([HOPPER, COLLINS], 64, (400, 160))[0]

    for file in (class_jpeg([HOPPER, COLLINS]), pan(row, 240, seconds=2)):
        faces = look(teacher, lesson, file, X_CSRFToken=token).json()["faces"]
        assert {(face["person"], face["guess"]) for face in faces} == {(grace.pk, None), (None, None)}
    assert not (Submission.objects.exists() or Recognition.objects.exists() or SetMark.objects.exists())
    assert look(limited_account(group_of("Other"), role=Role.ADMINISTRATOR), lesson, file).status_code == 404


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_sideways_photo_is_shown_upright_with_its_boxes(lesson, operator, turns):
    row = class_photo([HOPPER, COLLINS], 64, (400, 160))[0]
    upright, turned = (look(operator, lesson, encode_jpeg(turn(row, n))).json() for n in (0, turns))

    assert (turned["width"], turned["height"]) == (400, 160)
    picture = decode(b64decode(turned["picture"].partition(",")[2])).pixels()
    assert cv2.absdiff(picture, row).mean() < 5
    boxes, expected = (sorted(Box(*face["box"]) for face in reply["faces"]) for reply in (turned, upright))
    assert [box.overlap(other) > 0.8 for box, other in zip(boxes, expected, strict=True)] == [True, True]


def test_bad_files_are_told_their_cause(lesson, operator):
    long = mp4([class_photo([HOPPER], 24, (64, 48))[0]] * 40, rate=1)
    causes = {
        b"": "empty_file",
        b"words": "not_an_image",
        long: "video_too_long",
        long[:200]: "damaged_video",
    }
    assert [look(operator, lesson, file).json()["code"] for file in causes] == list(causes.values())


def test_saving_keeps_check_ins_even_those_that_came_while_the_page_was_open(lesson, person, operator, clock):
    early, late, away = join("Early", "Late", "Away")
    enter(early, f"in {DAY} 08:58")
    form = form_of(operator, lesson) | {f"mark-{person.pk}": "present"}
    clock(f"{DAY} 09:20")
    enter(late, f"in {DAY} 09:15")

    operator.post(f"/shifts/{lesson.pk}/register?date={DAY}", form)
    assert [marks_of(one, DAY) for one in (person, early, late, away)] == ["P", "P", "L", "A"]
    assert [mark.person for mark in SetMark.objects.all()] == [person]


def test_a_pupil_who_is_marked_present_is_in_and_on_the_fire_list(lesson, person, operator, clock):
    join("Away")
    form = form_of(operator, lesson) | {f"mark-{person.pk}": "present"}
    operator.post(f"/shifts/{lesson.pk}/register?date={DAY}", form)
    assert roll_call(operator)["In"] == [f"{person.name} 09:00"]
    assert [line.name for line in lines(Person.objects.all(), get_current_timezone())] == [person.name]
    clock(f"{DAY} 09:45")
    assert roll_call(operator) == {"In": [], "Left": [person.name], "Not come": ["Away Absent"]}


def test_a_mark_that_is_none_saves_nothing(lesson, person, operator):
    [other] = join("Other")
    form = {f"mark-{person.pk}": "present", f"mark-{other.pk}": "expected"}
    assert operator.post(f"/shifts/{lesson.pk}/register", form).status_code == 400
    assert not SetMark.objects.exists()


def test_only_lessons_that_take_place_have_a_register(lesson, team, operator):
    later = add_shift(team, "Art", "14:00", "14:45")
    changes.cancel(later, date.fromisoformat(DAY), "tests")
    assert [one.shift for one in operator.get("/today/lessons").context["lessons"]] == [lesson]
    for shift, day in ((later, DAY), (lesson, "2025-03-02"), (lesson, "2025-03-04")):
        assert "No register to take" in operator.get(f"/shifts/{shift.pk}/register?date={day}").text
