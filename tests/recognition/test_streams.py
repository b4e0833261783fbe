from datetime import timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from enrollment import erasure
from recognition import streams
from recognition.models import GalleryState, Recognition
from tests.faces import COLLINS, HOPPER, SHARED, needs_shared
from tests.recognition.test_history import listed
from tests.videos import scene
from vision.images import encode_jpeg
from vision.video import read_video


@pytest.fixture(autouse=True)
def clock():
    """The time of the last frame."""
    streams._streams.clear()
    return [timezone.now()]


def sender(client, path, clock):
    def send(portrait, stream="camera", after=0.2):
        clock[0] += timedelta(seconds=after)
        frame = portrait if isinstance(portrait, bytes) else encode_jpeg(scene(portrait))
        image = SimpleUploadedFile("frame.jpg", frame)
        with time_machine.travel(clock[0], tick=False):
            return client.post(path, {"image": image, "stream": stream}).json()["faces"]

    return send


@pytest.fixture
def program(api, clock):
    return sender(api, "/api/v1/identify", clock)


@pytest.fixture(params=["page", "API"])
def send(request, operator, program, clock):
    return program if request.param == "API" else sender(operator, "/recognise", clock)


@pytest.mark.parametrize("photo", [HOPPER, COLLINS])
def test_a_face_that_stays_in_view_is_one_entry(send, enroll, photo):
    person = enroll("Grace Hopper", HOPPER)

    for _ in range(3):
        [face] = send(photo, after=2)
        assert face["person"] == ({"id": person.pk, "name": person.name} if photo == HOPPER else None)
    entry = Recognition.objects.get()
    assert entry.last_seen_at - entry.at == timedelta(seconds=4)

    send(photo, after=10)
    assert Recognition.objects.count() == 2


def test_an_entry_gains_its_name_when_a_later_frame_is_recognised(send, enroll):
    send(HOPPER)
    person = enroll("Grace Hopper", HOPPER)

    send(HOPPER)

    assert Recognition.objects.get().person == person


@pytest.mark.parametrize("queue", [(HOPPER, COLLINS), (COLLINS, HOPPER)])
def test_a_stranger_in_the_place_of_someone_known_has_their_own_entry(send, operator, enroll, queue):
    enroll("Grace Hopper", HOPPER)

    named = [bool(send(photo)[0]["person"]) for photo in queue]

    assert named == [photo == HOPPER for photo in queue]
    assert sorted(listed(operator)) == ["recognised", "unknown"]


def test_a_frame_that_is_narrowly_missed_stays_in_its_entry(program, operator, enroll):
    enroll("Grace Hopper", HOPPER)
    program(HOPPER)
    GalleryState.change(custom_threshold=-0.5)

    assert program(HOPPER)[0]["result"] == "unknown"
    assert listed(operator) == ["recognised"]


@pytest.mark.parametrize("photo", [HOPPER, COLLINS])
def test_frames_that_reach_another_process_go_on_in_the_same_entry(program, enroll, photo):
    enroll("Grace Hopper", HOPPER)
    program(photo)
    streams._streams.clear()

    program(photo)
    program(photo, stream="another camera")

    assert sorted(Recognition.objects.values_list("stream", flat=True)) == ["another camera", "camera"]


@needs_shared
@pytest.mark.long
def test_a_stranger_whom_a_gesture_changes_for_a_moment_is_one_entry(operator, enroll, clock):
    with (SHARED / "video/C/learn.mkv").open("rb") as file:
        frames = [encode_jpeg(frame.photo.pixels()) for frame in read_video(file, rate=30)]
    enroll("Grace Hopper", HOPPER)
    send = sender(operator, "/recognise", clock)

    for first in range(6):
        for frame in frames[first::6]:
            send(frame, stream=f"camera {first}")

    assert list(Recognition.objects.values_list("person", flat=True)) == [None] * 6


def test_someone_erased_while_in_view_is_not_named_again(send, enroll):
    person = enroll("Grace Hopper", HOPPER)
    send(HOPPER)

    erasure.erase(person, "a test")

    assert [face["result"] for face in send(HOPPER)] == ["unknown"]
    assert not Recognition.objects.exclude(result="unknown").exists()


def test_the_history_names_a_stream_without_its_password(program, api, operator):
    program(HOPPER, stream="rtsp://admin:se@cret@door/\0one")

    assert api.get("/api/v1/history").json()["results"][0]["stream"] == "rtsp://door/ one"
    assert "rtsp://door/" in operator.get("/history").text
