"""Bring the catalogs in line with the source, compile them, and list what is wrong: `make catalogs`.

A language that has the office pages needs every string. The others need those in `FOR_ENROLLED`.
"""

import io
import os
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.utils.translation import templatize, to_language

ROOT = Path(__file__).resolve().parents[1]
LOCALE = ROOT / "facesite/locale"
PACKAGES = [
    "facesite",
    "privacy",
    "integrations",
    "devices",
    "attendance",
    "recognition",
    "enrollment",
    "core",
    "vision",
]
SOURCES = {
    "django": ["templates/**/*.html", "templates/**/*.txt", *(f"{package}/**/*.py" for package in PACKAGES)],
    "djangojs": ["static/js/**/*.js"],
}
# Whatever is written in these files can reach an enrolled person.
FOR_ENROLLED = [
    *(f"templates/{name}.html" for name in ("bare", "error", "language_switch", "privacy/withdraw")),
    *(f"templates/guided/{name}.html" for name in ("effect", "enroll", "result", "spent")),
    *("templates/kiosks/screen.html", "templates/my_hours/*"),
    *(f"templates/attendance/{name}.html" for name in ("leave_year", "mark")),
    *(f"attendance/my_hours/{name}.py" for name in ("asking", "forms", "views", "words")),
    *(f"attendance/pages/{name}_form.py" for name in ("clock", "leave")),
    *("attendance/schedules/leave.py", "integrations/mail/letters.py"),
    *(f"core/web/{name}.py" for name in ("bodies", "errors", "limits", "problems", "uploads")),
    *("core/once/submissions.py", "recognition/gallery.py", "attendance/check_ins.py"),
    *("enrollment/guided/*", "enrollment/captures.py", "enrollment/consent_wording.py"),
    *(f"devices/kiosks/{name}.py" for name in ("attempts", "pins", "receipts")),
    *(f"static/js/{name}" for name in ("camera.js", "page.js", "request.js", "guided/*", "kiosk/*")),
]
KEYWORDS = (
    DEFAULT_KEYWORDS
    | {f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext", "npgettext")}
    | {"gettext_noop": None}
)
HEADER = "# Model-translated from the English. `make catalogs` keeps this file in line with the source."
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[\d.]*[sdf%]|%|\{\w*\}")
MARKUP = re.compile(r"<[^>]*>|&#?\w+;|[<>]")


@cache
def in_source(domain: str) -> Catalog:
    found = Catalog()
    for path in sorted(path for pattern in SOURCES[domain] for path in ROOT.glob(pattern)):
        text = path.read_text()
        if path.suffix in (".html", ".txt"):
            text = re.sub(r"(?m)^[ \t]+", "", templatize(text))  # read as Python, which minds indents
        if "gettext" not in text and "_(" not in text:
            continue
        kind, options = "javascript" if path.suffix == ".js" else "python", {"parse_template_string": True}
        for _line, words, _notes, context in extract(kind, io.BytesIO(text.encode()), KEYWORDS, (), options):
            found.add(words, locations=[(path.relative_to(ROOT).as_posix(), 0)], context=context)
            if not isinstance(words, str) and (message := found.get(words, context)):
                message.id = words  # also if it was met as a singular first
    return found


def needed(locale: str, domain: str) -> list[Message]:
    whole = to_language(locale) in settings.OFFICE_LANGUAGES
    return [
        message
        for message in in_source(domain)
        if message.id
        and (whole or any(fnmatch(file, rule) for file, _line in message.locations for rule in FOR_ENROLLED))
    ]


def files() -> list[Path]:
    folders = sorted(folder for folder in LOCALE.iterdir() if folder.is_dir())
    return [folder / f"LC_MESSAGES/{domain}.po" for folder in folders for domain in SOURCES]


def read(file: Path) -> Catalog:
    return read_po(io.BytesIO(file.read_bytes() if file.exists() else b""), file.parents[1].name, file.stem)


def compiled(catalog: Catalog) -> bytes:
    write_mo(result := io.BytesIO(), catalog)
    return result.getvalue()


def refresh(file: Path) -> None:
    old, locale = read(file), file.parents[1].name
    new = Catalog(locale, file.stem, HEADER, fuzzy=False)
    new.mime_headers = old.mime_headers  # with its plural forms
    for message in needed(locale, file.stem):
        known = old.get(message.id, message.context)
        empty = ("",) * new.num_plurals if message.pluralizable else ""
        words = known.string if known and known.id == message.id else empty
        new.add(message.id, words, message.locations, context=message.context)
    file.parent.mkdir(exist_ok=True)
    with file.open("wb") as output:
        write_po(output, new, width=0, include_lineno=False)
    file.with_suffix(".mo").write_bytes(compiled(read(file)))


def missing(file: Path) -> Iterator[str]:
    """Strings that the source has and the catalog lacks, and the other way round."""
    catalog, wanted = read(file), {(one.id, one.context) for one in needed(file.parents[1].name, file.stem)}
    done = {(one.id, one.context) for one in catalog if one.id and all(_forms(one.string)) and not one.fuzzy}
    yield from (f"missing: {words!r}" for words, _context in sorted(wanted - done, key=str))
    yield from (f"stale: {one.id!r}" for one in catalog if one.id and (one.id, one.context) not in wanted)


def mismatched(catalog: Catalog) -> Iterator[str]:
    """Translations that would break a page, or lose a part of it."""
    for message in catalog:
        forms, source = _forms(message.string), _forms(message.id)
        if not message.id or not any(forms):
            continue
        if len(forms) != (catalog.num_plurals if message.pluralizable else 1):
            yield f"wrong number of plural forms: {message.id!r}"
        # A named count may be spelt out, as Arabic does for one and two, but not in the last form.
        full = _placeholders(source[-1])
        for form in forms:
            own = _placeholders(form)
            spelt_out = (
                form is not forms[-1]
                and not own[0]
                and not full[0]
                and own[1] < full[1]
                and len(full[1] - own[1]) == 1
            )
            if own != full and not spelt_out:
                yield f"other placeholders: {message.id!r}"
            if sorted(MARKUP.findall(form)) not in [sorted(MARKUP.findall(one)) for one in source]:
                yield f"other markup: {message.id!r}"
            if '"' in form and '"' not in source[-1]:  # templates do not escape a translation
                yield f"a straight quote, which would end an attribute: {message.id!r}"


def _forms(words: object) -> list[str]:
    return list(words) if isinstance(words, list | tuple) else [str(words or "")]


def _placeholders(text: str) -> tuple[list[str], set[str]]:
    """Those that are filled in order, and those that are filled by name."""
    found = PLACEHOLDER.findall(text)
    return [one for one in found if "(" not in one], {one for one in found if "(" in one}


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "facesite.settings")
    faults = []
    for file in files():
        refresh(file)
        faults += [
            f"{file.relative_to(ROOT)}: {fault}" for fault in (*missing(file), *mismatched(read(file)))
        ]
    sys.exit("\n".join(faults) or None)
