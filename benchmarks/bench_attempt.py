"""A whole kiosk attempt at 640x480 on one core, beside OpenCV 5 on each of its frames."""

import json
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from benchmarks.bench_identify import PEOPLE, synthetic_matcher
from benchmarks.frames import JPEG_QUALITY, VGA
from benchmarks.harness import Row, interleave, one_core, ratio_row, timer
from benchmarks.peers import Peer, peer
from tests.faces import HEADPOSE, head_pose
from vision.decisions import Matcher
from vision.faces import POSES
from vision.images import decode, encode_jpeg
from vision.liveness import Attempt, Turn, advance
from vision.pipeline import enroll_photo

HEADS = (1, 2, 3)
TURNS = {
    "at an everyday pace": [0] * 6 + [15] * 3 + [30] * 3 + [45] * 3,
    "as quick as can be": [0, 15, 30, 45],
}


def run() -> Iterator[Row]:
    if not HEADPOSE.is_dir():
        yield Row("A whole attempt", "not run: it needs a turning head from the Head Pose set")
        return
    matcher = _with_heads(synthetic_matcher(PEOPLE))
    with one_core(), peer("opencv5") as other:
        for pace, pans in TURNS.items():
            yield _compare(matcher, other, pace, pans)


def _with_heads(matcher: Matcher) -> Matcher:
    method = matcher.method
    samples = {
        head: [enroll_photo(method, decode(head_pose(head, 1, pan).read_bytes())).sample for pan in POSES]
        for head in HEADS
    }
    return Matcher(method, method.update(matcher.gallery, samples), matcher.threshold)


def _compare(matcher: Matcher, other: Peer, pace: str, pans: Sequence[int]) -> Row:
    films = [_until_accepted(matcher, [_frame(head, pan) for pan in pans]) for head in HEADS]
    jpegs = [jpeg for film in films for jpeg in film]
    ours = timer(lambda: [_until_accepted(matcher, film) for film in films])
    times = interleave(ours, lambda: other.time(jpegs), rounds=9)
    our_times, their_times = (np.divide(each, len(films)).tolist() for each in times)
    work = f"A turn {pace} ({len(jpegs) / len(films):.0f} frames), against {other.version}"
    return ratio_row(work, our_times, their_times, at_least=5)


def _frame(head: int, pan: int) -> bytes:
    return encode_jpeg(
        np.asarray(cv2.resize(decode(head_pose(head, 2, pan).read_bytes()).pixels(), VGA)), JPEG_QUALITY
    )


def _until_accepted(matcher: Matcher, jpegs: list[bytes]) -> list[bytes]:
    """The frames that the attempt takes. The peer is timed on no others."""
    stored = json.dumps(Attempt(Turn.RIGHT).to_json())
    for count, jpeg in enumerate(jpegs, 1):
        step = advance(matcher, Attempt.from_json(json.loads(stored)), decode(jpeg))
        if step.person is not None:
            return jpegs[:count]
        stored = json.dumps(step.attempt.to_json())
    raise RuntimeError("The attempt was not accepted, so its time would mean nothing.")
