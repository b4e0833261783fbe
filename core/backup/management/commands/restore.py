from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from core.accounts.models import Account
from core.accounts.permissions import Role
from core.backup import archive, removals
from core.backup.restoring import Records, in_use_elsewhere, restore_backup
from core.commands import SiteCommand
from core.models import Site
from core.storage.data_folder import make_folder, site_exists
from core.storage.upgrades import site_stopped


class Command(SiteCommand):
    help = "Check a backup, then make it this site's data"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="overwrite the site that is already here")
        parser.add_argument(
            "--record",
            type=Path,
            action="append",
            default=[],
            help="a record of removals that is neither in the data folder nor beside the backups",
        )

    def prepare(self) -> None:
        make_folder()

    def handle(self, *args: Any, file: Path, replace: bool, record: list[Path], **options: Any) -> None:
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
                records, repeated = restore_backup(file, record)
        except OSError as error:
            raise CommandError(f"Cannot restore {error.filename or file}: {error.strerror}.") from error
        self.stdout.write("\n".join(_report(records, repeated, file)))


def _report(records: Records, repeated: Counter[str], file: Path) -> Iterator[str]:
    yield "Restored."
    for record in records.read:
        yield f"Applied the record of removals in {record}."
    for title, count in repeated.items():
        yield f"  {title}: {count}"
    for record in records.of_other_copies:
        yield (
            f"Not applied: {record}, from another copy of this site. "
            "If that copy was in real use, restore again with --replace and --record."
        )
    if not records.complete:
        yield (
            "No whole record of removals was found. People who were erased, withdrawn faces, and keys, "
            "kiosks and accounts that were revoked after this backup was made may have come back. "
            f"Remove them again, or find {removals.prefix(Site.load())}*.txt in the old data folder or "
            "beside the nightly backups, and restore again with --replace and --record."
        )
    elif not archive.label_of(file):
        yield "Version 0.1.0 kept no record: what was erased or revoked under it may have come back."
    yield (
        "Passwords, roles, PINs, enrollment links and who is deactivated are as they were "
        "when the backup was made."
    )
    if Account.objects.exists() and not Account.objects.filter(role=Role.ADMINISTRATOR).exists():
        yield "No administrator is left. Run `facesite recover_access NAME --administrator`."
