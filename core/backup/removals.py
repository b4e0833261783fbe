"""The record of erasures, withdrawals and revocations, which a restore must not undo.

Each is a row, stored with the act, and a line of a file that outlives the database. A line names one thing
for good, such as a person's id with the moment at which they were added. So it is safe to apply to any
backup, any number of times, and it depends on no clock.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from core.backup.models import BackupSettings, Removal, site_tag
from core.jobs.queue import enqueue, job
from core.models import Site

ACTOR = "restore"
GAP = "gap "  # begins the line that a restore leaves when it had no record to go by


@dataclass(frozen=True)
class Kind:
    word: str  # begins its lines
    title: str
    repeat: Callable[[str], bool]  # removes the subject if it is here, and says whether it was

    def record(self, *subjects: str) -> None:
        """Call this in the act's transaction."""
        lines = [Removal(line=f"{self.word} {subject}") for subject in subjects]
        Removal.objects.bulk_create(lines, ignore_conflicts=True)
        transaction.on_commit(partial(save_in, settings.DATA_DIR), robust=True)
        if BackupSettings.load().folder:
            enqueue(save_beside_backups)


KINDS: dict[str, Kind] = {}


def kind(word: str, title: str) -> Callable[[Callable[[str], bool]], Kind]:
    """Declare a kind of removal, by the function that repeats it after a restore."""
    return lambda repeat: KINDS.setdefault(word, Kind(word, title, repeat))


def prefix(site: Site) -> str:
    return f"facesite-removals-{site_tag(site)}"


def file_name() -> str:
    """Each restored copy has its own, so that trying one out does not add to the original's."""
    return f"{prefix(Site.load())}{BackupSettings.load().copy_tag}.txt"


def read(file: Path) -> set[str]:
    return set(file.read_text("ascii", errors="replace").splitlines()) - {""}


def save_in(folder: Path) -> None:
    """Lines are only ever added, so a database that has gone back in time takes none away."""
    (file := folder / file_name()).touch()
    if missing := set(Removal.objects.values_list("line", flat=True)) - read(file):
        with file.open("a") as output:
            output.write("".join(f"\n{line}" for line in sorted(missing)))  # the last may have been cut off
            output.flush()
            os.fsync(output.fileno())


@job(_("Recording a removal beside the backups"))
def save_beside_backups() -> None:
    if folder := BackupSettings.load().folder:
        try:
            save_in(Path(folder))
        except OSError as error:
            BackupSettings.note_failure(str(error.strerror))  # the nightly job then tries again


def owe(lines: Iterable[str], using: str) -> None:
    """Note in a restored database the removals that it does not know of."""
    known = (line for line in lines if line.partition(" ")[0] in KINDS and line.isprintable())
    Removal.objects.using(using).bulk_create(
        (Removal(line=line, owed=True) for line in known if len(line) <= Removal.LONGEST),
        ignore_conflicts=True,
    )


@transaction.atomic
def repeat_owed() -> Counter[str]:
    """How many of each kind had come back."""
    owed, repeated = Removal.objects.filter(owed=True), Counter[str]()
    for line in sorted(owed.values_list("line", flat=True)):
        word, _space, subject = line.partition(" ")
        repeated[KINDS[word].title] += KINDS[word].repeat(subject)
    owed.update(owed=False)
    return +repeated
