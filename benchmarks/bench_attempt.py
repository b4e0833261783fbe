"""A whole kiosk attempt at 640x480 on one core, beside OpenCV 5 on each of its frames."""

import json
from collections.abc import Iterator, Sequence

import numpy as np
import psutil

from benchmarks.bench_identify import PEOPLE, synthetic_matcher
from benchmarks.harness import Row, interleave, one_core, ratio_row, timer
from benchmarks.peers import Peer, peer
from benchmarks.sites import LeanClient
from benchmarks.visits import EVERYDAY_PANS, HEADS, head_frame, kiosk_site
from tests.faces import ALL_MODELS_DIR, HEADPOSE, head_pose
from vision.decisions import Matcher
from vision.faces import POSES
from vision.images import Photo, decode
from vision.liveness import Attempt, Plan, Setting, Turn, advance
from vision.liveness.passive import PassiveCheck
from vision.liveness.room import learn
from vision.model_files import MINIFASNET
from vision.pipeline import enroll_photo

TURNS = {"at an everyday pace": EVERYDAY_PANS, "as quick as can be": [0, 15, 30, 45]}
VISITORS = HEADS * 3  # a round is long enough for the system's coarse count of another process's time
NOT_ACCEPTED = "The attempt was not accepted, so its time would mean nothing."


def run() -> Iterator[Row]:
    if not HEADPOSE.is_dir():
        yield Row("A whole attempt", "not run: it needs a turning head from the Head Pose set")
        return
    wall = learn(None, Photo(np.full((480, 640, 3), 160, np.uint8)))  # as behind those heads
    setting = Setting(
        _with_heads(synthetic_matcher(PEOPLE)), wall, PassiveCheck(MINIFASNET.read(ALL_MODELS_DIR))
    )
    with one_core(), peer("opencv5") as other:
        for pace, pans in TURNS.items():
            yield _compare(setting, other, pace, pans)
        yield _through_the_api(other)


def _with_heads(matcher: Matcher) -> Matcher:
    method = matcher.method
    samples = {
        head: [enroll_photo(method, decode(head_pose(head, 1, pan).read_bytes())).sample for pan in POSES]
        for head in HEADS
    }
    return Matcher(method, method.update(matcher.gallery, samples), matcher.threshold)


def _compare(setting: Setting, other: Peer, pace: str, pans: Sequence[int]) -> Row:
    films = [_until_accepted(setting, [head_frame(head, pan) for pan in pans]) for head in HEADS]
    jpegs = [jpeg for film in films for jpeg in film]
    ours = timer(lambda: [_until_accepted(setting, film) for film in films])
    times = interleave(ours, lambda: other.time(jpegs), rounds=9)
    our_times, their_times = (np.divide(each, len(films)).tolist() for each in times)
    work = f"A turn {pace} ({len(jpegs) / len(films):.0f} frames), against {other.version}"
    return ratio_row(work, our_times, their_times, at_least=5)


def _through_the_api(other: Peer) -> Row:
    """The server's processor time, with HTTP, the stored attempt and the check-in. The peer has none."""
    with kiosk_site(1) as (site, [secret]):
        client, server, jpegs = LeanClient(site, secret), psutil.Process(site.server.pid), list[bytes]()

        def visits() -> None:
            jpegs[:] = [jpeg for head in VISITORS for jpeg in _visit(client, head)]

        ours = timer(visits, lambda: sum(server.cpu_times()[:2]))
        times = interleave(ours, lambda: other.time(jpegs), rounds=9)
    our_times, their_times = (np.divide(each, len(VISITORS)).tolist() for each in times)
    return ratio_row("The everyday turn through the API, with its check-in", our_times, their_times)


def _visit(client: LeanClient, head: int) -> Iterator[bytes]:
    """The frames that it takes, turning the way that the server asks."""
    attempt, sign = client.post("kiosk/attempts")["id"], 0
    for pan in EVERYDAY_PANS:
        yield (jpeg := head_frame(head, sign * pan))
        reply = client.post(f"kiosk/attempts/{attempt}/frames", jpeg)
        if reply["person"]:
            return
        sign = Turn(reply["turn"]).sign if reply["turn"] else sign
    raise RuntimeError(NOT_ACCEPTED)


def _until_accepted(setting: Setting, jpegs: list[bytes]) -> list[bytes]:
    """The frames that the attempt takes. The peer is timed on no others."""
    stored = json.dumps(Attempt(Plan((Turn.RIGHT,))).to_json())
    for count, jpeg in enumerate(jpegs, 1):
        step = advance(setting, Attempt.from_json(json.loads(stored)), decode(jpeg), count / 10)
        if step.person is not None:
            return jpegs[:count]
        stored = json.dumps(step.attempt.to_json())
    raise RuntimeError(NOT_ACCEPTED)
