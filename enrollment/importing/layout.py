"""Which person each file belongs to, judged from the paths in a folder or zip."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath as Path

from django.utils.translation import gettext as _

from enrollment.importing.matching import Directory
from enrollment.importing.reasons import Reason, UnreadableError
from enrollment.importing.text import looks_like_name, name_key, tidy, unnumbered

MAX_PATH = 1000  # characters
MAX_DEPTH = 30
PHOTO_SUFFIX = re.compile(r"\.(jpe?g|jpe|jfif|png|hei[cf]|avif|webp|tiff?|bmp|gif|pgm)", re.IGNORECASE)
VIDEO_SUFFIX = re.compile(r"\.(mp4|m4v|mov|3gp|mkv|webm|avi|m2?ts|ts|mpe?g|wmv|flv|ogv)", re.IGNORECASE)
SYSTEM_FILE = re.compile(
    r"[.~$].*|__MACOSX|@eaDir|System Volume Information|e?h?thumbs\.db|desktop\.ini|Icon|.*\.aae"
    r"|.*Zone\.Identifier",
    re.IGNORECASE,
)
CAMERA_NAME = re.compile(
    r"(img|dsc[nf]?|pxl|dcim|photo|(whatsapp )?(image|video)|picture|screenshot|scan|\d{8}_\d{6}"
    r"|(vid|mvi|mov)[_-]?\d+)([\W_\d].*)?",
    re.IGNORECASE,
)
ONE_OF_SEVERAL = re.compile(r"\d{1,2}|[a-z]|(front|left|right|profile|side|face|turn)[\W_\d]*", re.IGNORECASE)
COLLECTION = re.compile(r"\b(photos|pictures|images|faces|portraits|people|staff|students|members|fotos)\b")

Folder = tuple[str, ...]


@dataclass(frozen=True)
class Place:
    index: int  # in the list of paths
    path: str
    owner: str  # a name or a reference
    reason: str = ""
    group: str = ""  # the site's group after which its folder is named


def place_files(
    paths: Sequence[str],
    zip_name: str | None = None,
    people: Directory | None = None,
    groups: Collection[str] = (),
) -> list[Place]:
    """A place for each path that is not a system file. `zip_name` is without its suffix."""
    people, group_named = people or Directory([]), {name_key(group): group for group in groups}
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
    shared = _shared_folders(photos, people, group_named)
    top: Folder = ()
    while photos[0].parts[: len(top) + 1] not in shared and (
        wrapper := _wrapper([(*path.parts[len(top) : -1], path.stem) for path in photos], zip_name)
    ):
        top += (wrapper,)
    places = []
    for index, path in files.items():
        above = (path.parts[:depth] for depth in range(len(path.parts)))
        folder = max((one for one in above if one == top or one in shared), key=len, default=())
        group = group_named.get(name_key(folder[-1]), "") if folder else ""
        places.append(_place(index, Path(*path.parts[len(folder) :]), group))
    return sorted(_with_one_spelling(places, people), key=lambda place: place.path)


def _shared_folders(photos: list[Path], people: Directory, groups: Collection[str]) -> set[Folder]:
    """The folders that hold several people's photos: named after a group, or full of people's names."""
    contents: dict[Folder, set[str]] = defaultdict(set)
    for path in photos:
        for depth, name in enumerate([*path.parts[1:-1], path.stem][: len(path.parts) - 1], 1):
            contents[path.parts[:depth]].add(name)
    shared, likely = set(), set()
    for folder, names in contents.items():
        is_group, own = name_key(folder[-1]) in groups, [_is_own(name, folder[-1]) for name in names]
        if any(map(people.meant_by, folder[:-1])):
            continue
        if people.meant_by(folder[-1]):
            shared |= {folder} if is_group and not all(own) else set()
        elif is_group or (not any(own) and any(map(people.meant_by, names))):
            shared.add(folder)
        elif not (any(own) or looks_like_name(folder[-1])):
            likely |= {folder} if all(looks_like_name(unnumbered(name)[1]) for name in names) else set()
    # One file with a name of two words is too little to go by.
    return shared | likely if sum(len(contents[folder]) for folder in likely) > 1 else shared


def _with_one_spelling(places: list[Place], people: Directory) -> list[Place]:
    """“Ann.jpg”, “Ann (2).jpg” and “Ann 3.jpg” get one owner. “Guest 1.jpg” and “Guest 2.jpg” stay apart."""
    keys = {name_key(place.owner) for place in places}
    spellings: dict[int, str] = {}

    def owner_of(place: Place) -> str:
        if found := people.meant_by(place.owner):
            return spellings.setdefault(found[0].pk, place.owner) if len(found) == 1 else place.owner
        original, bare = unnumbered(place.owner)
        is_file = "/" not in place.path
        return bare if name_key(bare) in keys or (is_file and looks_like_name(bare)) else original

    return [replace(place, owner=owner_of(place)) for place in sorted(places, key=lambda one: len(one.owner))]


def _is_own(name: str, folder: str) -> bool:
    """Whether this names one of the folder's own photos, as “front”, “IMG_01” or “Ann 2” do in “Ann”."""
    if CAMERA_NAME.fullmatch(name) or ONE_OF_SEVERAL.fullmatch(name):
        return True
    whole_word = rf"(?<![^\W\d]){re.escape(name_key(folder))}(?![^\W\d])"
    return name_key(folder) in name_key(name) and bool(re.search(whole_word, name_key(name)))


def _place(index: int, path: Path, group: str) -> Place:
    alone = len(path.parts) == 1
    faults = {
        Reason.NOT_A_PHOTO: not _is_photo(path),
        Reason.NESTED: len(path.parts) > 2,
        Reason.UNNAMED: alone and CAMERA_NAME.fullmatch(path.stem),
    }
    reason = next((reason for reason, found in faults.items() if found), "")
    return Place(index, str(path), path.stem.strip() if alone else path.parts[0], reason, group)


def _wrapper(photos: list[tuple[str, ...]], zip_name: str | None) -> str | None:
    """The folder that holds all the photos, unless it is a person's. Each is given as (*folders, stem)."""
    folder = photos[0][0]
    if any(len(parts) == 1 or parts[0] != folder for parts in photos):
        return None
    key, stems = name_key(folder), [parts[1] for parts in photos if len(parts) == 2]
    if not stems or COLLECTION.search(key):
        return folder
    if all(_is_own(stem, folder) for stem in stems):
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
    """A video of a head turn counts as one."""
    return bool(PHOTO_SUFFIX.fullmatch(path.suffix) or VIDEO_SUFFIX.fullmatch(path.suffix))
