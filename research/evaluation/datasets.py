"""The folder layouts that the experiments read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from vision.faces import POSES, Box
from vision.images import Photo, decode

IMAGE_SUFFIXES = {
    ".jpg",
    ".jpeg",
    ".png",
    ".heic",
    ".heif",
    ".avif",
    ".webp",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
    ".pgm",
}
HEAD_POSE_NAME = re.compile(
    r"personn?e?(?P<person>\d\d)(?P<series>[12])\d\d(?P<tilt>[+-]\d+)(?P<pan>[+-]\d+)"
)
CROWD_PARTS = ("enrolled", "probes", "strangers")


class DatasetError(ValueError):
    """The folder does not suit the experiment. The message says what would."""


class Layout(Enum):
    HEAD_POSE = "the Head Pose set (PersonPP/personPPSNN<tilt><pan>.jpg)"
    ORL = "the ORL set (s1/1.pgm to s40/10.pgm)"
    CROWD = "enrolled/, probes/ and strangers/, each holding Name/*.jpg"
    PLAIN = "a folder for each person (Name/*.jpg)"


@dataclass(frozen=True)
class Shot:
    """One labelled image."""

    path: Path
    person: int  # an index into `Dataset.names`
    part: str = ""  # in the crowd layout, one of CROWD_PARTS
    series: int = 0  # these three in the Head Pose layout
    tilt: int = 0
    pan: int = 0

    def photo(self) -> Photo:
        return decode(self.path.read_bytes())

    def annotated_box(self) -> Box:
        """The face box that the Head Pose set gives beside each image. It may reach past the edge."""
        try:
            x, y, width, height = map(int, self.path.with_suffix(".txt").read_text().split()[-4:])
        except (OSError, ValueError) as error:
            raise DatasetError(f"Expected a .txt file with the face box beside {self.path}.") from error
        return Box(x - width // 2, y - height // 2, width, height)


@dataclass(frozen=True)
class Dataset:
    layout: Layout
    names: list[str]
    shots: list[Shot]  # in the natural order of their paths: 2.pgm before 10.pgm


def open_dataset(folder: Path, *accepted: Layout) -> Dataset:
    """Read the folder, which must have one of the accepted layouts. ORL also counts as a plain folder."""
    expected = "Expected " + ", or ".join(layout.value for layout in accepted) + "."
    if not folder.is_dir():
        raise DatasetError(f"{folder} is not a folder. {expected}")
    dataset = _read(folder)
    if not dataset.shots:
        raise DatasetError(f"Found no images in the subfolders of {folder}. {expected}")
    if dataset.layout not in accepted and not (dataset.layout is Layout.ORL and Layout.PLAIN in accepted):
        raise DatasetError(f"{folder} holds {dataset.layout.value}. {expected}")
    return dataset


def pose_protocol(dataset: Dataset) -> tuple[list[Shot], list[Shot]]:
    """The Head Pose images to enroll (series 1, level) and to probe with (series 2, tilt within 30)."""
    posed = [shot for shot in dataset.shots if shot.pan in POSES]
    enrolled = [shot for shot in posed if shot.series == 1 and shot.tilt == 0]
    probes = [shot for shot in posed if shot.series == 2 and abs(shot.tilt) <= 30]
    if not enrolled or not probes:
        raise DatasetError("Expected both series of the Head Pose set: the first enrolls, the second probes.")
    return enrolled, probes


def _read(folder: Path) -> Dataset:
    crowd = all((folder / part).is_dir() for part in CROWD_PARTS)
    found = [(part, path) for part in (CROWD_PARTS if crowd else [""]) for path in _images(folder / part)]
    posed = [(path, match) for _, path in found if (match := HEAD_POSE_NAME.fullmatch(path.stem))]
    if posed and not crowd:
        people = _numbered(f"Person{match['person']}" for _, match in posed)
        shots = [
            Shot(path, people[f"Person{m['person']}"], "", int(m["series"]), int(m["tilt"]), int(m["pan"]))
            for path, m in posed
            if path.parent.name != "Front"  # the published set repeats its frontal images there
        ]
        return Dataset(Layout.HEAD_POSE, list(people), shots)
    people = _numbered(path.parent.name for _, path in found)
    orl = all(re.fullmatch(r"s\d+", name) for name in people)
    layout = Layout.CROWD if crowd else Layout.ORL if orl else Layout.PLAIN
    return Dataset(layout, list(people), [Shot(path, people[path.parent.name], part) for part, path in found])


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(dict.fromkeys(names))}


def _images(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("[!.]*/[!.]*"), key=_natural_order):
        if path.suffix.lower() in IMAGE_SUFFIXES and path.is_file():
            yield path


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), f"{path.parent.name}/{path.name}")
