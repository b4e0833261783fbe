"""The record of erasures, withdrawals and revocations, which a restore must not undo.

Each removal is a `Removal` row, and also a line in a text file that survives the loss of the database. The
line "person 12 2027-03-01T09:00:00.123456+00:00" means that the person with this id, who was added at this
moment, was erased. No line can ever match something else, so it is safe to apply to any backup, any number of
times.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Model, Q
from django.db.models.signals import post_delete
from django.utils.translation import gettext_lazy as _

from core.backup.models import BackupSettings, Removal, site_tag
from core.jobs.queue import enqueue, job
from core.models import Secret, Site
from core.tokens import digest

ACTOR = "restore"
GAP = "gap "  # starts a line that means "removals may be missing: a restore found no complete record"


@dataclass(frozen=True)
class Kind:
    word: str  # the first word of its lines in the record
    title: str
    repeat: Callable[[str], bool]  # removes the subject if it is here, and says whether it was

    def record(self, *subjects: str) -> None:
        """Add these to the record. Call this in the transaction that removes them."""
        lines = [Removal(line=f"{self.word} {subject}") for subject in subjects]
        Removal.objects.bulk_create(lines, ignore_conflicts=True)
        transaction.on_commit(partial(save_in, settings.DATA_DIR), robust=True)
        if BackupSettings.load().folder:
            enqueue(save_beside_backups)


KINDS: dict[str, Kind] = {}


def kind(word: str, title: str) -> Callable[[Callable[[str], bool]], Kind]:
    """Declare a kind of removal. Decorate the function that carries it out again after a restore."""
    return lambda repeat: KINDS.setdefault(word, Kind(word, title, repeat))


def track_secrets(model: type[Secret], word: str, title: str) -> None:
    """Keep this model's keys or links revoked after a restore. The record has their hashes."""
    _track(model, word, title, attrgetter("token_hash"), lambda subject: Q(token_hash=subject))


def track_deletions(model: type[Model], word: str, title: str, *fields: str) -> None:
    """Keep this model's rows deleted after a restore. A row is known by its id and these fields.

    The record has a hash of them with the site's key, so that a name or password cannot be guessed from it.
    """

    def mark(row: Model) -> str:
        values = (getattr(row, field) for field in ("pk", *fields))
        return digest(" ".join([Site.load().signing_key, *map(str, values)]))

    def matching(subject: str) -> Q:
        return Q(pk__in=[row.pk for row in model._default_manager.all() if mark(row) == subject])

    _track(model, word, title, mark, matching)


def _track(
    model: type[Model], word: str, title: str, mark: Callable[[Any], str], matching: Callable[[str], Q]
) -> None:
    @kind(word, title)
    def deleted(subject: str) -> bool:
        return model._default_manager.filter(matching(subject)).delete()[0] > 0

    post_delete.connect(lambda instance, **kwargs: deleted.record(mark(instance)), model, weak=False)


def prefix(site: Site) -> str:
    return f"facesite-removals-{site_tag(site)}"


def file_name() -> str:
    """Each restored copy has its own file, so that erasures in a trial restore do not reach the original."""
    return f"{prefix(Site.load())}{BackupSettings.load().copy_tag}.txt"


def read(file: Path) -> set[str]:
    return set(file.read_text("ascii", errors="replace").splitlines()) - {""}


def save_in(folder: Path) -> None:
    """Append the missing lines to the file. None is ever removed, even if an old database lacks it."""
    (file := folder / file_name()).touch()
    if missing := set(Removal.objects.values_list("line", flat=True)) - read(file):
        with file.open("a") as output:
            # A crash may have left the file's last line unfinished, so each starts with a line break.
            output.write("".join(f"\n{line}" for line in sorted(missing)))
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
    """Mark as owed, in a restored database, each of these removals that it does not have yet."""
    known = (line for line in lines if line.partition(" ")[0] in KINDS and line.isprintable())
    Removal.objects.using(using).bulk_create(
        (Removal(line=line, owed=True) for line in known if len(line) <= Removal.LONGEST),
        ignore_conflicts=True,
    )


@transaction.atomic
def repeat_owed() -> Counter[str]:
    """Carry out the owed removals. Returns how many things of each kind had come back."""
    owed, repeated = Removal.objects.filter(owed=True), Counter[str]()
    for line in sorted(owed.values_list("line", flat=True)):
        word, _space, subject = line.partition(" ")
        repeated[KINDS[word].title] += KINDS[word].repeat(subject)
    owed.update(owed=False)
    return +repeated
