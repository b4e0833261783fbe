from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from core.backup.archive import in_use_elsewhere, restore_backup, site_exists
from core.commands import SiteCommand
from core.storage import data_folder
from core.storage.upgrades import site_stopped


class Command(SiteCommand):
    help = "Check a backup, then make it this site's data"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="overwrite the site that is already here")

    def prepare(self) -> None:
        data_folder.make_folder()

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if site_exists() and not replace:
            raise CommandError(
                "A site is already here. Add --replace to overwrite it, and lose what it holds."
            )
        try:
            with site_stopped():
                if site_exists() and in_use_elsewhere():
                    raise CommandError(
                        "Other programs are connected to the database. "
                        "Stop every web process and worker first, and any connection pooler."
                    )
                restore_backup(file)
        except OSError as error:
            raise CommandError(f"Cannot restore {file}: {error.strerror}.") from error
        self.stdout.write("Restored. Anyone who was erased after this backup was made must be erased again.")
