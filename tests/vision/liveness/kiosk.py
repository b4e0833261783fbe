"""Attempts played frame by frame, through JPEG and JSON as a real kiosk's are."""

import json
import random
from functools import cache, reduce
from itertools import chain, groupby, product

import cv2
import numpy as np

from tests.faces import ALL_MODELS_DIR, MODELS_DIR, head_pose
from tests.vision.liveness.pictures import Hold, film, movements, roughen
from vision.decisions import Matcher
from vision.faces import POSES
from vision.images import decode, encode_jpeg
from vision.liveness import Attempt, Plan, Setting, Standing, Turn, advance
from vision.liveness.passive import PassiveCheck
from vision.liveness.room import learn
from vision.methods import load_method
from vision.model_files import MINIFASNET
from vision.pipeline import enroll_photo
from vision.problems import UnusableImageError
from vision.thresholds import default_threshold

EVERYONE = tuple(range(1, 16))
LIFETIME_FRAMES = 300
SIZES = ((384, 288), (640, 480), (480, 640), (1280, 720), (320, 240))


def matcher_of(name, files_by_person):
    method = load_method(name, MODELS_DIR)
    samples = {
        person: list(chain(*(_enrolled(name, file) for file in files)))
        for person, files in files_by_person.items()
    }
    return Matcher(method, method.fit(samples), default_threshold(name, len(samples)))


@cache
def _enrolled(name, file):
    try:
        return [enroll_photo(load_method(name, MODELS_DIR), decode(file.read_bytes())).sample]
    except UnusableImageError:
        return []


@cache
def site(name, people=EVERYONE):
    """These Head Pose people, enrolled from their first series."""
    return matcher_of(name, {person: [head_pose(person, 1, pan) for pan in POSES] for person in people})


def head(person, pan=0):
    return cv2.imread(str(head_pose(person, 2, pan)))


def turning(person, sign, start=0, repeats=3, end=45):
    """A turn in steps of 15 degrees, from a camera that repeats its frames."""
    return [head(person, pan) for pan in range(start, sign * (end + 1), sign * 15) for _ in range(repeats)]


@cache
def passive_check():
    return PassiveCheck(MINIFASNET.read(ALL_MODELS_DIR))


def room_of(*frames):
    return reduce(learn, (decode(encode_jpeg(frame, 85)) for frame in frames), None)


def plan_of(turn):
    other = Turn.LEFT if turn is Turn.RIGHT else Turn.RIGHT
    return Plan((turn, turn, other), (0.5, 1.0))


def play(matcher, start, frames, **setting):
    """Every step until the attempt is finished or the frames run out. `start` is a turn or an attempt."""
    rest = iter(frames)
    return meet(matcher, start, lambda turn: next(rest, None), **setting)


def meet(matcher, start, visitor, fps=10, **setting):
    """The same with a visitor, who is told the turn that is being asked for and gives a frame."""
    attempt, steps = Attempt(plan_of(start)) if isinstance(start, Turn) else start, []
    while len(steps) < LIFETIME_FRAMES and (frame := visitor(steps[-1].turn if steps else None)) is not None:
        photo = decode(encode_jpeg(frame, 85))
        steps.append(advance(Setting(matcher, **setting), attempt, photo, len(steps) / fps))
        attempt = Attempt.from_json(json.loads(json.dumps(steps[-1].attempt.to_json())))
        if steps[-1].finished:
            break
    return steps


def once_asked(frames):
    """A visitor who holds the first frame until a turn is asked for, or for a while."""
    first, *rest = frames
    waiting, moving = iter([first] * 6), iter(rest)
    asked = []

    def visitor(turn):
        asked.append(turn)
        held = None if any(asked) else next(waiting, None)
        return next(moving, None) if held is None else held

    return visitor


def visit(camera, moves, seed=0, method="sface", people=EVERYONE, **options):
    """A whole attempt with a drawn plan. `moves` gives a pan for the turn asked, and `camera` its frame."""
    camera, start = cache(camera), Attempt(Plan.draw(random.Random(seed)))
    options.setdefault("passive_check", passive_check() if method == "sface" else None)
    return meet(site(method, people), start, lambda turn: camera(moves(turn)), **options)


def turns_asked(steps):
    return [turn for turn, _ in groupby(step.turn for step in steps) if turn]


def exempt(person):
    return Standing(exempt=True)


def held_up(picture, first, last, rng, size):
    distance, rough = rng.uniform(0.9, 2.5), rng.random() < 0.5
    for share in (0, 0.3, 0.5, 0.65, 0.8, 0.9, 1):
        frame = film(picture, first.towards(last, share), size, distance)
        yield roughen(frame, rng) if rough else frame


def rolled_attempts(person):
    """A print of the head alone, rolled into part of a tube and spun from one side to the other."""
    x, y = map(int, head_pose(person, 2, 0).with_suffix(".txt").read_text().split()[-4:-2])
    picture = cv2.getRectSubPix(head(person), (170, 220), (x, y))
    for turn, bend, angles in product(Turn, (120, 160), ((-26, 0, 26, 40), (-40, -13, 13, 40))):
        holds = [Hold(turn=turn.sign * angle, bend=bend, zoom=-0.35) for angle in angles]
        yield turn, [film(picture, hold, SIZES[0], 1.3) for hold in holds]


def flat_attempts(people, seed, sizes=SIZES):
    """For each person, every way of holding a frontal picture, one a little turned and one well turned."""
    rng = np.random.default_rng(seed)
    for person, pan in product(people, (0, 15, 30)):
        turn = list(Turn)[rng.integers(2)]
        picture = head(person, pan * int(rng.choice([-1, 1])))
        for name, (first, last) in movements(rng, turn.sign).items():
            yield (
                (person, pan, name),
                turn,
                held_up(picture, first, last, rng, sizes[rng.integers(len(sizes))]),
            )
