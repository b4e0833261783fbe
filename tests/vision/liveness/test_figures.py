"""The figures for the signs in docs/head-turn.md. Run with `-m long -s` to print them."""

from collections import Counter
from functools import partial

import cv2
import numpy as np
import pytest

from tests.faces import SHARED, needs_shared
from tests.vision.liveness.kiosk import (
    EVERYONE,
    exempt,
    head,
    matcher_of,
    passive_check,
    play,
    room_of,
    visit,
)
from tests.vision.liveness.scenes import (
    VGA,
    Phone,
    close_up,
    dimmed,
    filmed,
    hall,
    noisy,
    office,
    standing_in,
)
from tests.vision.liveness.visitors import Obeying, looping, swapping
from vision.liveness import Reason, Standing, Turn

pytestmark = [needs_shared, pytest.mark.long]


def tally(name, lasts):
    counts = Counter(
        "doubted" if last.person and last.doubts else "clean" if last.person else str(last.reason)
        for last in lasts
    )
    print(f"{name}: {dict(counts)}")
    return counts


def grainy(person, pan):
    return noisy(close_up(person, pan), np.random.default_rng([person, pan + 90]))


# How each is filmed, the room that was learnt, frames a second, and how many must get in with no doubt.
HONEST = {
    "as filmed": (close_up, None, 10, 13),
    "in a room that was learnt": (lambda *pose: standing_in(hall(), *pose), hall, 10, 13),
    "in another": (lambda *pose: standing_in(office(), *pose), office, 10, 13),
    "at five frames a second": (head, None, 5, 13),
    "dimmed": (lambda *pose: dimmed(close_up(*pose)), None, 10, 0),
    "noisy": (grainy, None, 10, 0),
    "with the room hidden": (head, hall, 5, 0),
}


@pytest.mark.parametrize("name", HONEST)
def test_people_get_in(name):
    camera, place, fps, clean = HONEST[name]
    room = place and room_of(place())
    lasts = [
        visit(partial(camera, person), Obeying(reaction=1), person, fps=fps, room=room)[-1]
        for person in EVERYONE
    ]
    counts = tally(name, lasts)
    assert all(last.person in (person, None) for person, last in zip(EVERYONE, lasts, strict=True))
    assert counts["clean"] + counts["doubted"] >= 14
    assert counts["clean"] >= clean
    assert not counts[Reason.FAKE]


@pytest.mark.parametrize("side", [30, 45])
def test_two_stills_never_do(side):
    lasts = [visit(partial(head, person), swapping(side), person)[-1] for person in EVERYONE]
    tally(f"stills at 0 and {side}", lasts)
    assert {last.person for last in lasts} == {None}


@pytest.mark.parametrize("place", [hall, office])
@pytest.mark.parametrize("learnt", [True, False])
@pytest.mark.parametrize("standing_of", [lambda person: Standing(), exempt], ids=["turning", "exempt"])
def test_a_phone_in_view_is_refused(place, learnt, standing_of):
    def held_up(person):
        phone = Phone.any(
            np.random.default_rng([person, learnt, len(place.__name__), standing_of(person).exempt])
        )
        room = room_of(place()) if learnt else None
        return visit(
            lambda pan: phone.showing(close_up(person, pan), place()),
            Obeying(),
            person,
            room=room,
            standing_of=standing_of,
        )[-1]

    counts = tally("phones", map(held_up, EVERYONE))
    assert counts["clean"] == 0
    assert counts["doubted"] <= 1


def four_tries(person, room):
    """With the kiosk's memory: two failures, or one under doubt, are a doubt."""
    rng, failed = np.random.default_rng(person), []
    video = looping(rng)
    for seed in range(4):
        standing = Standing(kept_failing=len(failed) > 1 or any(last.doubts for last in failed))
        last = visit(
            partial(head, person), video, 4 * person + seed, room=room, standing_of={person: standing}.get
        )[-1]
        if last.person:
            break
        failed.append(last)
    return last


def test_a_looping_video_that_hides_the_room_does_not_get_in():
    counts = tally("looping videos", (four_tries(person, room_of(hall())) for person in EVERYONE))
    assert counts["clean"] == 0
    assert counts["doubted"] <= 2
    tally("the same with no room learnt", (four_tries(person, None) for person in EVERYONE))


def test_filmed_people_are_not_refused_as_fakes(tmp_path):
    """They stand too far off for a kiosk, so it sees the middle of the picture. None of them turns on cue."""
    lasts = []
    for clip in sorted((SHARED / "video").glob("*/*.mkv")):
        frames = [cv2.resize(frame[20:260, 160:480], VGA) for frame in filmed(clip)][::3]
        cv2.imwrite(portrait := tmp_path / f"{clip.stem}.png", frames[2])
        options = {"standing_of": exempt, "passive_check": passive_check()}
        lasts += [
            play(matcher_of("sface", {1: [portrait]}), Turn.LEFT, frames[start:], **options)[-1]
            for start in range(0, len(frames) - 8, 2)
        ]
    counts = tally("filmed people", lasts)
    assert not counts[Reason.FAKE]
    assert counts["clean"] >= max(len(lasts) / 2, 5 * counts["doubted"])
