import os
from argparse import ArgumentParser
from collections.abc import Iterator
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
from enrollment.importing.layout import SYSTEM_FILE
from enrollment.importing.models import Import
from enrollment.importing.reasons import UnreadableError
from enrollment.importing.text import tidy
from vision.cores import CORES
from vision.images import MAX_BYTES

REDRAW_SECONDS = 0.5


class Command(SiteCommand):
    help = "Add people from a folder or zip of photos, or from a CSV or xlsx roster"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, help="a folder or zip of Name/*.jpg or Name.jpg, or a roster")
        parser.add_argument("--consent", required=True, metavar="TEXT", help="how their consent was obtained")
        parser.add_argument(
            "--preview", action="store_true", help="say what would happen, and change nothing"
        )

    def handle(self, *args: Any, path: Path, consent: str, preview: bool, **options: Any) -> None:
        if not (consent := tidy(consent)):
            raise CommandError("--consent must say how these people's consent was obtained.")
        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as self.bar:
            try:
                batch = self._stage(Path(path))
            except (UnreadableError, OSError) as error:
                raise CommandError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
            # Interrupted, it stops where it is. Running it again does the rest.
            with staging.dropped_on_failure(batch):
                report = reports.preview(batch) if preview else self._run(batch, consent)
        batch.discard()
        if batch.ignored_columns:
            self.stdout.write(f"Ignored columns: {', '.join(batch.ignored_columns)}")
        self._print(report, preview)

    def _stage(self, path: Path) -> Import:
        if path.is_dir():
            files = list(islice(_walk(path), staging.MAX_FILES + 1))
            listed = staging.list_files([(str(file.relative_to(path)), 0) for file in files])
            return self._read(listed, lambda index: _bytes_of(files[index]))
        with path.open("rb") as file:
            if staging.is_zip(path.name):
                return self._read(*staging.list_zip(path.name, file))
            return staging.stage_roster(path.name, file)

    def _read(self, listed: staging.Listed, reader: staging.Reader) -> Import:
        with staging.dropped_on_failure(listed.batch):
            chosen_method()  # without its model files, stop before anyone is added
            checked = _checked(listed.read(reader))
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
        }
        for heading, lines in sections.items():
            for line in lines:
                self.stdout.write(f"{heading}: {line.where}: {line.what}".removesuffix(": "))
        summary = "People: {added} added, {changed} changed, {unchanged} unchanged. Photos: {photos} taken. "
        self.stdout.write((summary + "Skipped: {skipped}.").format(**report.totals))
        if preview:
            self.stdout.write("This was a preview: nothing was changed.")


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


def _checked(photos: Iterator[staging.Received]) -> Iterator[staging.Received]:
    with ThreadPoolExecutor(CORES) as pool:
        while some := list(islice(photos, 4 * CORES)):
            yield from pool.map(staging.Received.check, some)
