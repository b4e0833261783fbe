import os
import shlex
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from rich.console import Console
from rich.progress import Progress

from core.accounts.audit import COMMAND_LINE
from core.commands import SiteCommand
from core.jobs.runner import run_pending
from core.methods import chosen_method
from enrollment.importing import reports, staging, tasks
from enrollment.importing.headers import FIELDS
from enrollment.importing.layout import SYSTEM_FILE
from enrollment.importing.models import Import, RosterFile
from enrollment.importing.reasons import UnreadableError
from enrollment.importing.rosters import Choice
from enrollment.importing.tables import ENCODINGS
from enrollment.importing.text import tidy
from vision.cores import CORES
from vision.images import MAX_BYTES
from vision.methods.base import Method

REDRAW_SECONDS = 0.5


class Command(SiteCommand):
    help = "Add people from a folder or zip of photos, or from a roster in CSV, xlsx, xls or ods"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a folder or zip of photos or videos, or a roster")
        parser.add_argument("--consent", required=True, metavar="TEXT", help="how their consent was obtained")
        parser.add_argument(
            "--preview", action="store_true", help="say what would happen, and change nothing"
        )
        parser.add_argument(
            "--column",
            action="append",
            type=_column,
            metavar="FIELD=HEADING",
            help=f"a roster's column for one of: {', '.join(FIELDS)}. Repeatable; FIELD= leaves a field out",
        )
        parser.add_argument(
            "--no-header", action="store_true", help="the first row is a person; the columns are 1, 2, 3 ..."
        )
        parser.add_argument(
            "--encoding", help="a CSV file's encoding, such as cp1252, if its letters look wrong"
        )
        parser.add_argument(
            "--add-new", action="store_true", help="from photos, also add people whom the site's roster lacks"
        )

    def handle(self, *args: Any, path: Path, consent: str, preview: bool, **options: Any) -> None:
        has_header = False if options.get("no_header") else None
        choice = Choice((), options.get("column") or (), has_header, options.get("encoding") or "")
        if not (consent := tidy(consent)):
            raise CommandError("--consent must say how these people's consent was obtained.")
        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as self.bar:
            try:
                batch = self._stage(Path(path), choice)
            except (UnreadableError, OSError) as error:
                raise CommandError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
            # Interrupted, it stops where it is. Running it again does the rest.
            with staging.dropped_on_failure(batch):
                if options.get("add_new"):
                    batch.entries.update(may_add=True)
                report = reports.preview(batch) if preview else self._run(batch, consent)
        batch.discard()
        if batch.ignored_columns:
            self.stdout.write(f"Ignored columns: {', '.join(batch.ignored_columns)}")
        self._print(report, preview)
        if report.all_skipped:
            raise CommandError("Nobody is imported: everything was skipped.")

    def _stage(self, path: Path, choice: Choice) -> Import:
        if path.is_dir():
            files = list(islice(_walk(path), staging.MAX_FILES + 1))
            listed = staging.list_files([(str(file.relative_to(path)), 0) for file in files])
            return self._read(listed, lambda index: _bytes_of(files[index]))
        with path.open("rb") as file:
            if staging.is_zip(path.name):
                return self._read(*staging.list_zip(path.name, file))
            roster = staging.stage_roster(staging.roster_bytes(path.name, file), choice)
        if roster.doubt:
            roster.batch.discard()
            raise UnreadableError(_how_to_choose(roster))
        used = (
            f"{field}={heading}"
            for field, heading in zip(roster.fields, roster.headings, strict=True)
            if field
        )
        self.stdout.write(f"Columns: {', '.join(used)}")
        if roster.encoding in ENCODINGS:
            names = roster.accented_names
            self.stdout.write(
                f"Read as {roster.encoding} ({ENCODINGS[roster.encoding]})"
                f"{f', with names such as {_quoted(names)}' if names else ''}. "
                f"If letters look wrong, give --encoding with one of: {', '.join(ENCODINGS)}."
            )
        return roster.batch

    def _read(self, listed: staging.Listed, reader: staging.Reader) -> Import:
        with staging.dropped_on_failure(listed.batch):
            method = chosen_method()  # without its model files, stop before anyone is added
            checked = _checked(listed.read(reader), method)
            staging.store(listed.batch, self.bar.track(checked, len(listed.awaited), description="Reading"))
            listed.batch.move(Import.State.PREVIEW)
        return listed.batch

    def _run(self, batch: Import, consent: str) -> reports.Report:
        changes = reports.changes(batch)  # nobody saw a preview, and a rename must not go unnoticed
        tasks.confirm(batch, consent, COMMAND_LINE)
        task, drawn_at = self.bar.add_task("Importing", total=None), 0.0

        def draw() -> None:
            nonlocal drawn_at
            if not self.bar.disable and self.bar.get_time() > drawn_at + REDRAW_SECONDS:
                done, total = reports.progress(batch)
                self.bar.update(task, completed=done, total=total)
                drawn_at = self.bar.get_time()

        run_pending(draw)
        if not Import.objects.filter(pk=batch.pk, state=Import.State.DONE).exists():
            raise CommandError(
                "The import was stopped or failed part of the way. Run it again to do the rest."
            )
        batch.refresh_from_db()
        return replace(reports.outcome(batch), changed=changes)

    def _print(self, report: reports.Report, preview: bool) -> None:
        sections = {
            "Add": report.added,
            "Change": report.changed,
            "Skipped": report.skipped,
            "Held": report.held,
            "Note": report.remarks,
        }
        for heading, lines in sections.items():
            for line in lines:
                self.stdout.write(f"{heading}: {line.where}: {line.what}".removesuffix(": "))
        summary = "People: {added} added, {changed} changed, {unchanged} unchanged. Photos: {photos} taken. "
        self.stdout.write((summary + "Skipped: {skipped}.").format(**report.totals))
        if report.unlisted:
            self.stdout.write("To add the people whom the roster lacks, run it again with --add-new.")
        if preview:
            self.stdout.write("This was a preview: nothing was changed.")


def _column(text: str) -> tuple[str, str]:
    field, equals, heading = text.partition("=")
    if not equals or (field := field.strip().lower()) not in FIELDS:
        raise ArgumentTypeError(f"write FIELD=HEADING, where FIELD is one of: {', '.join(FIELDS)}")
    return field, tidy(heading)


def _how_to_choose(roster: RosterFile) -> str:
    headings = [heading for heading in roster.headings if heading]
    if roster.has_header:
        seen = f"The headings are: {_quoted(headings)}. If that row is a person, add --no-header."
    else:
        seen = (
            f"There are no headings, so give numbers from 1. The first row is: {_quoted(roster.sample[0])}."
        )
    return (
        f"{roster.doubt}\n{seen}\n"
        f"Choose with --column FIELD=HEADING, such as --column {shlex.quote(f'name={headings[0]}')}. "
        f"The fields are: {', '.join(FIELDS)}."
    )


def _quoted(cells: Sequence[str]) -> str:
    return ", ".join(f"“{cell}”" for cell in cells)


def _walk(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise UnreadableError(f"{error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        here = Path(parent)
        # A link may stand for a person's folder, but not for one that holds it.
        folders[:] = [
            name
            for name in folders
            if not SYSTEM_FILE.fullmatch(name) and not here.resolve().is_relative_to((here / name).resolve())
        ]
        yield from (here / name for name in names)


def _bytes_of(path: Path) -> bytes | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, MAX_BYTES) + 1)
    except OSError:
        return None


def _checked(photos: Iterator[staging.Received], method: Method) -> Iterator[staging.Received]:
    with ThreadPoolExecutor(CORES) as pool:
        while some := list(islice(photos, 4 * CORES)):
            yield from pool.map(lambda photo: photo.check(method), some)
