"""Whose each file is, judged from the paths in a folder or zip."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath as Path

from django.utils.translation import gettext as _

from enrollment.importing.reasons import Reason, UnreadableError
from enrollment.importing.text import name_key, tidy

MAX_PATH = 1000  # characters
MAX_DEPTH = 30
PHOTO_SUFFIX = re.compile(r"\.(jpe?g|jpe|jfif|png|hei[cf]|avif|webp|tiff?|bmp|gif|pgm)", re.IGNORECASE)
SYSTEM_FILE = re.compile(
    r"[.~$].*|__MACOSX|@eaDir|System Volume Information|e?h?thumbs\.db|desktop\.ini|Icon|.*\.aae"
    r"|.*Zone\.Identifier",
    re.IGNORECASE,
)
CAMERA_NAME = re.compile(
    r"(img|dsc[nf]?|pxl|dcim|photo|(whatsapp )?image|picture|screenshot|scan|\d{8}_\d{6})([\W_\d].*)?",
    re.IGNORECASE,
)
ONE_OF_SEVERAL = re.compile(r"\d{1,2}|[a-z]|(front|left|right|profile|side|face)[\W_\d]*", re.IGNORECASE)
COLLECTION = re.compile(r"\b(photos|pictures|images|faces|portraits|people|staff|students|members|fotos)\b")


@dataclass(frozen=True)
class Place:
    index: int  # in the list of paths
    path: str
    owner: str  # a name or a reference
    reason: str = ""


def place_files(paths: Sequence[str], zip_name: str | None = None) -> list[Place]:
    """A place for each path that is not a system file. `zip_name` is without its suffix."""
    if any(len(path) > MAX_PATH or path.count("/") + path.count("\\") > MAX_DEPTH for path in paths):
        raise UnreadableError(
            _("A file's path is too long, or has too many folders. Import an inner folder.")
        )
    split = {index: Path(*map(tidy, re.split(r"[/\\]", path))) for index, path in enumerate(paths)}
    files = {
        index: path
        for index, path in split.items()
        if path.parts and not any(SYSTEM_FILE.fullmatch(part) for part in path.parts)
    }
    photos = [path for path in files.values() if _is_photo(path)]
    if not photos:
        raise UnreadableError(_("No photos were found. Each person needs a file Name.jpg or a folder Name."))
    top: tuple[str, ...] = ()
    while wrapper := _wrapper([(*path.parts[len(top) : -1], path.stem) for path in photos], zip_name):
        top += (wrapper,)
    inside = {i: path.parts[len(top) :] for i, path in files.items() if path.parts[:-1][: len(top)] == top}
    places = [_place(i, Path(*inside.get(i, path.parts))) for i, path in files.items()]
    return sorted(places, key=lambda place: place.path)


def _place(index: int, path: Path) -> Place:
    alone = len(path.parts) == 1
    faults = {
        Reason.NOT_A_PHOTO: not _is_photo(path),
        Reason.NESTED: len(path.parts) > 2,
        Reason.UNNAMED: alone and CAMERA_NAME.fullmatch(path.stem),
    }
    reason = next((reason for reason, found in faults.items() if found), "")
    return Place(index, str(path), path.stem.strip() if alone else path.parts[0], reason)


def _wrapper(photos: list[tuple[str, ...]], zip_name: str | None) -> str | None:
    """The one folder that holds all the photos, unless it is a person's. A photo is its folders and stem."""
    folder = photos[0][0]
    if any(len(parts) == 1 or parts[0] != folder for parts in photos):
        return None
    key, stems = name_key(folder), [parts[1] for parts in photos if len(parts) == 2]
    if not stems or COLLECTION.search(key):
        return folder
    own = re.compile(rf"(?<![^\W\d]){re.escape(key)}(?![^\W\d])")  # not inside a longer word
    if all(CAMERA_NAME.fullmatch(s) or ONE_OF_SEVERAL.fullmatch(s) or own.search(name_key(s)) for s in stems):
        return None
    if len(stems) < len(photos) or (zip_name and key == name_key(zip_name) and len(stems) > 1):
        return folder
    if zip_name is None or len(stems) == 1:  # a chosen folder is the top by definition
        return None
    raise UnreadableError(
        _(
            "It is not clear whether “%s” is one person or a folder of people. "
            "Rename it to “photos” if it holds several people, or number the photos if they are one person's."
        )
        % folder
    )


def _is_photo(path: Path) -> bool:
    return bool(PHOTO_SUFFIX.fullmatch(path.suffix))
