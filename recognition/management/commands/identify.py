import json
from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError
from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

from core.commands import SiteCommand
from core.jobs.runner import run_pending
from core.web.errors import Unavailable
from core.web.problems import explain
from recognition.gallery import live_matcher
from recognition.history import Origin, printable
from recognition.identification import identify
from recognition.models import Recognition
from recognition.videos.reading import clock, describe, read_visits
from vision.images import MAX_BYTES
from vision.problems import Problem, UnusableImageError
from vision.video import HEAD_BYTES, Frame, is_video


class Command(SiteCommand):
    help = "Say who is in each image or video, with distances"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("images", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--json", action="store_true", dest="as_json", help="print a list, one item per file"
        )

    def handle(self, *args: Any, images: list[Path], as_json: bool, **options: Any) -> None:
        try:
            live_matcher()
        except Unavailable:
            run_pending()
        results = [{"image": str(path)} | _identify(path) for path in images]
        if as_json:
            self.stdout.write(json.dumps(results, indent=2))
        else:
            self.stdout.write("\n".join(line for result in results for line in _lines(result)))
        if failed := [result for result in results if "code" in result]:
            raise CommandError("; ".join(f"{result['image']}: {result['detail']}" for result in failed))


def _identify(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(HEAD_BYTES)
            if is_video(data):
                return _watch(file, path.name)
            data += file.read(MAX_BYTES)
    except OSError as error:
        return {"code": "unreadable", "detail": error.strerror}
    try:
        return identify(data, Origin(Recognition.Source.COMMAND))
    except UnusableImageError as error:
        return _refusal(error.problem)


def _watch(file: IO[bytes], name: str) -> dict[str, Any]:
    if not file.seekable():  # a pipe, which may never end
        return _refusal(Problem.VIDEO_TOO_LONG)
    visits, result = [], {}
    with Progress(console=Console(stderr=True)) as progress:
        origin = Origin(Recognition.Source.COMMAND, stream=name)
        bar = progress.add_task(escape(origin.stream_name), total=None)

        def report(frame: Frame) -> None:
            progress.update(bar, completed=frame.time, total=frame.duration)

        try:
            for entry in read_visits(file, origin, report):
                visits.append(describe(entry))
            progress.update(bar, completed=1, total=1)
        except UnusableImageError as error:
            result = _refusal(error.problem)
    return {"visits": sorted(visits, key=lambda visit: visit["start"])} | result


def _refusal(problem: Problem) -> dict[str, Any]:
    return {"code": problem, "detail": explain(problem)}


def _lines(result: dict[str, Any]) -> list[str]:
    lines = [_words(face, result["threshold"]) for face in result.get("faces", [])]
    lines += map(_visit_words, result.get("visits", []))
    return [f"{result['image']}: {line}" for line in lines or ([] if "code" in result else ["no face"])]


def _visit_words(visit: dict[str, Any]) -> str:
    who = printable(visit["person"]["name"]) if visit["person"] else visit.get("reason", "Unknown")
    distance = "" if visit["distance"] is None else f" (distance {visit['distance']:g})"
    return f"{clock(visit['start'])} to {clock(visit['end'])} {who}{distance}"


def _words(face: dict[str, Any], threshold: float) -> str:
    who = (
        face["person"]["name"]
        if face["person"]
        else face["reason"] or Recognition.Result(face["result"]).label
    )
    distance = "" if face["distance"] is None else f"distance {face['distance']:g}, "
    return f"{printable(who)} ({distance}threshold {threshold:g}, yaw {face['yaw']:+.0f})"
