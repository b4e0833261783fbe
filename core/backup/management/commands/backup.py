from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError

from core.accounts import audit
from core.backup.archive import label_of
from core.backup.writing import write_named
from core.commands import SiteCommand
from core.storage.data_folder import site_exists


class Command(SiteCommand):
    help = "Write a consistent copy of the site to one file, also while it runs"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def prepare(self) -> None:
        if not site_exists():
            raise CommandError(f"There is no site in {settings.DATA_DIR}. Check FACESITE_DATA_DIR.")
        super().prepare()

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if file.resolve().is_relative_to(settings.DATA_DIR.resolve()):
            raise CommandError(
                "Choose a file outside the data folder, which must hold nobody who was erased."
            )
        try:
            if file.exists() and file.stat().st_size and label_of(file) is None:
                raise CommandError(f"{file} exists and is not a Facesite backup. Choose another name.")
            earlier = write_named(file)
        except (OSError, DatabaseError) as error:
            raise CommandError(f"Cannot write {file}: {getattr(error, 'strerror', error)}.") from error
        audit.record(audit.COMMAND_LINE, audit.Action.EXPORTED, detail="backup")
        if earlier:
            self.stdout.write(f"The backup that had this name is now {earlier}.")
        self.stdout.write(f"Wrote {file}. It holds faces: keep it as safe as the site.")
