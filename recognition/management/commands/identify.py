import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from core.commands import SiteCommand
from core.jobs.runner import run_pending
from core.web.errors import Unavailable
from core.web.problems import explain
from recognition.gallery import live_matcher
from recognition.history import Origin
from recognition.identification import identify
from recognition.models import Recognition
from vision.images import MAX_BYTES
from vision.problems import UnusableImageError


class Command(SiteCommand):
    help = "Say who is in each image, with distances"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("images", nargs="+", type=Path, metavar="IMAGE")
        parser.add_argument(
            "--json", action="store_true", dest="as_json", help="print a list, one item per image"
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
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        return {"code": "unreadable", "detail": error.strerror}
    try:
        return identify(data, Origin(Recognition.Source.COMMAND))
    except UnusableImageError as error:
        return {"code": error.problem, "detail": explain(error.problem)}


def _lines(result: dict[str, Any]) -> list[str]:
    if "code" in result:
        return []
    return [f"{result['image']}: {_words(face, result['threshold'])}" for face in result["faces"]] or [
        f"{result['image']}: no face"
    ]


def _words(face: dict[str, Any], threshold: float) -> str:
    who = (
        face["person"]["name"]
        if face["person"]
        else face["reason"] or Recognition.Result(face["result"]).label
    )
    who = "".join(letter if letter.isprintable() else " " for letter in str(who))
    distance = "" if face["distance"] is None else f"distance {face['distance']:g}, "
    return f"{who} ({distance}threshold {threshold:g}, yaw {face['yaw']:+.0f})"
