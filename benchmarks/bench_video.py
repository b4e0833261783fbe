"""From a video file to its visits, on one core, beside OpenCV 5 with the same models."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.bench_identify import PEOPLE, synthetic_matcher
from benchmarks.harness import Row, interleave, one_core, ratio_row, timer
from benchmarks.peers import Peer, peer
from research.evaluation.datasets import Layout, open_dataset, pose_protocol
from research.evaluation.trials import enroll_shots
from research.evaluation.video.films import Director, frames
from tests.faces import HEADPOSE
from tests.videos import BACKS_TURNED, CLIPS, write_video
from vision.decisions import Matcher
from vision.pipeline import enroll_photo
from vision.tracking import Tracker
from vision.video import RATE, read_video


def run() -> Iterator[Row]:
    strangers = synthetic_matcher(PEOPLE)
    method, dataset = strangers.method, open_dataset(HEADPOSE, Layout.HEAD_POSE)
    samples = enroll_shots(method, pose_protocol(dataset)[0])
    for clip in CLIPS:
        with clip.open("rb") as file:
            samples[ord(clip.parent.name)] = [enroll_photo(method, next(read_video(file)).photo).sample]
    enrolled = replace(strangers, gallery=method.update(strangers.gallery, samples))
    with tempfile.TemporaryDirectory() as folder, one_core(), peer("opencv5") as other:
        pictures = (frame.photo.pixels() for frame in frames(Director(dataset).crossing(), 30))
        film = write_video(Path(folder) / "film.mp4", pictures, 30)
        both = {"enrolled": enrolled, "strangers": strangers}
        yield from _compare("Seven clips, 640x480", CLIPS, both, other)
        yield from _compare("Four people crossing and turning, 640x360", [film], both, other)
        yield from _compare("Backs turned, 768x432, 10 a second", [BACKS_TURNED], {"nobody": enrolled}, other)


def _compare(work: str, videos: Sequence[Path], matchers: dict[str, Matcher], other: Peer) -> Iterator[Row]:
    def watch(matcher: Matcher) -> None:
        for video in videos:
            with video.open("rb") as file:
                list(Tracker(matcher).watch(read_video(file)))

    every, some, *ours = interleave(
        lambda: other.time_videos(videos),
        lambda: other.time_videos(videos, RATE),
        *(timer(partial(watch, matcher)) for matcher in matchers.values()),
        rounds=1,  # the peer takes many seconds
    )
    for who, seconds in zip(matchers, ours, strict=True):
        yield ratio_row(f"{work}, {who}: {other.version} on every frame", seconds, every, at_least=10)
        yield ratio_row(f"{work}, {who}: on {RATE} frames a second", seconds, some)
