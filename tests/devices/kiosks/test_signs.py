"""The signs through the kiosk calls, and To review."""

import io
from datetime import timedelta
from functools import partial
from zipfile import ZipFile

import pytest
from django.utils import timezone

from attendance.models import CheckIn
from devices.kiosks import signs
from devices.kiosks.models import Kiosk, OpenAttempt, Review
from enrollment import erasure
from privacy.tasks import enforce_retention
from recognition.models import Recognition
from tests.devices.kiosks.device import turning_head
from tests.faces import ALL_MODELS_DIR, head_pose, needs_shared
from tests.vision.liveness.scenes import Phone, close_up, hall, standing_in
from tests.vision.liveness.visitors import Obeying
from vision.images import decode, encode_jpeg
from vision.liveness import Turn

pytestmark = needs_shared
filling_the_frame = partial(close_up, 1)


def in_person(pan):
    return standing_in(hall(), 1, pan)


def on_a_phone(pan, person=1):
    return Phone().showing(close_up(person, pan), hall())


def obey(door, camera):
    attempt, moves, reply = door.start(), Obeying(), {"state": "searching", "turn": None}
    while reply["state"] in ("searching", "challenge"):
        reply = door.send(attempt, encode_jpeg(camera(moves(reply["turn"] and Turn(reply["turn"]))))).json()
    return reply


def turn_the_wrong_way(door):
    [asked] = door.play(attempt := door.start(), [head_pose(1, 2)])
    assert (
        door.play(attempt, turning_head(1, "left" if asked["turn"] == "right" else "right"))[-1]["reason"]
        == "wrong_way"
    )


def doubts(api):
    return [row["doubts"] for row in api.get("/api/v1/check-ins").json()["results"]]


@pytest.fixture
def in_the_hall(door):
    assert door.show("presence", encode_jpeg(hall())).json() == {"face": False}
    return door


@pytest.fixture
def doubted(in_the_hall, turner):
    return obey(in_the_hall, filling_the_frame)


@pytest.fixture
def refused(door, turner):
    assert obey(door, on_a_phone)["reason"] == "fake"
    return Review.objects.get()


def decide(operator, verdict):
    return operator.post(f"/review/{Review.objects.get().pk}", {"verdict": verdict}).status_code


def test_a_clean_visit_leaves_nothing_to_review(in_the_hall, turner, api, settings):
    settings.MODELS_DIR = ALL_MODELS_DIR
    assert obey(in_the_hall, in_person)["state"] == "accepted"
    assert (doubts(api), Review.objects.count()) == ([[]], 0)


def test_the_room_is_never_learnt_from_a_frame_with_someone_in_it(door, turner):
    assert door.show("presence", head_pose(1, 2)).json() == {"face": True}
    assert not Kiosk.objects.get().room


@pytest.mark.parametrize(
    ("failures", "expected"), [(1, []), (2, ["failed_attempts"]), (6, ["failed_attempts"])]
)
def test_a_run_of_failures_is_a_doubt_and_never_a_lock(door, turner, api, failures, expected):
    for _ in range(failures):
        turn_the_wrong_way(door)
    assert obey(door, filling_the_frame)["state"] == "accepted"
    assert doubts(api) == [expected]
    assert not signs.setting_for(door.kiosk, signs.live_matcher()).standing_of(turner.pk).kept_failing


def test_dropped_attempts_count_as_failures_for_ten_minutes(door, turner):
    def kept_failing(minutes):
        later = timezone.now() + timedelta(minutes=minutes)
        return signs.setting_for(door.kiosk, signs.live_matcher(), later).standing_of(turner.pk).kept_failing

    for _ in range(2):
        door.send(door.start(), head_pose(1, 2))
    assert (kept_failing(0), kept_failing(11)) == (True, False)


def test_after_a_refused_fake_the_person_gets_in_with_a_doubt(refused, door, api):
    assert obey(door, filling_the_frame)["state"] == "accepted"
    assert doubts(api) == [["failed_attempts"]]


def test_a_stranger_on_a_phone_leaves_no_picture(door, turner):
    assert obey(door, partial(on_a_phone, person=9))["reason"] == "unknown"
    assert not Review.objects.exists()


def test_a_doubted_entry_is_listed_with_its_reason_and_strip(doubted, operator, api):
    assert doubts(api) == [["room_hidden"]]
    assert "The room was hidden" in operator.get("/review").text
    assert decode(operator.get(f"/review/{Review.objects.get().pk}/strip").content).width > 320


@pytest.mark.parametrize(("verdict", "other", "entries"), [("confirm", "void", 1), ("void", "confirm", 0)])
def test_one_click_decides_it_once(doubted, operator, verdict, other, entries):
    assert [decide(operator, each) for each in (verdict, verdict, other)] == [302, 302, 409]
    assert CheckIn.objects.valid().count() == entries
    assert "Nothing to review" in operator.get("/review").text
    assert "Person 1" in operator.get("/review?decided=1").text


def test_a_swap_does_not_escape_the_review(doubted, in_the_hall, operator):
    in_the_hall.call("swap", receipt=doubted["check_in"]["receipt"])
    assert Review.objects.waiting().get().check_in.direction == "out"
    decide(operator, "void")
    assert not CheckIn.objects.valid().exists()


def test_an_undone_entry_needs_no_review(doubted, in_the_hall):
    in_the_hall.call("undo", receipt=doubted["check_in"]["receipt"])
    assert not Review.objects.waiting().exists()


def test_confirming_a_refused_visit_adds_its_entry(refused, operator):
    assert [decide(operator, each) for each in ("confirm", "nonsense", "out", "out")] == [400, 400, 302, 302]
    assert list(CheckIn.objects.values_list("direction", "at")) == [("out", refused.at)]


def test_pictures_are_exported_and_go_with_a_withdrawal_and_the_rest_with_an_erasure(
    refused, turner, operator
):
    export = ZipFile(io.BytesIO(operator.get(f"/people/{turner.pk}/export").getvalue()))
    assert export.read(f"review/{refused.pk}-strip.jpg") == bytes(refused.strip)
    erasure.withdraw(turner, "test")
    assert Review.objects.get().strip is None
    erasure.erase(turner, "test")
    assert not Review.objects.exists()


def test_an_open_attempt_drops_its_pictures_with_the_face(in_the_hall, turner):
    in_the_hall.send(in_the_hall.start(), head_pose(1, 2))
    assert OpenAttempt.objects.get().progress["evidence"]["pictures"]
    erasure.withdraw(turner, "test")
    assert OpenAttempt.objects.get().progress["evidence"] is None


def test_reviews_last_as_long_as_the_history_unless_undecided(refused):
    def after(days):
        for model in (Review, Recognition):
            model.objects.update(at=timezone.now() - timedelta(days))
        enforce_retention()
        return [review.strip is not None for review in Review.objects.all()]

    assert (after(13), after(15)) == ([True], [False])
    Review.objects.create(kind=Review.Kind.UNDECIDED, at=timezone.now())
    after(4000)
    assert Review.objects.get().kind == "undecided"


def test_the_kiosks_page_says_what_is_missing(door, turner, operator, settings):
    page = operator.get("/kiosks").text
    assert "minifasnet_v2.onnx, is missing" in page
    assert "has not seen its room" in page
    settings.MODELS_DIR = ALL_MODELS_DIR
    door.show("presence", encode_jpeg(hall()))
    page = operator.get("/kiosks").text
    assert "passive check" not in page
    assert "has not seen its room" not in page
    assert "recognition method" in signs.why_no_passive_check("lbph")
