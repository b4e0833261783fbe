from django.core.validators import MinValueValidator
from django.db import models, transaction
from django.dispatch import Signal
from django.utils.translation import gettext_lazy as _

from core.models import Singleton, Site
from core.tokens import digest

backup_failed = Signal()  # with `error`; sent once, until a backup has worked again


def site_tag(site: Site) -> str:
    """A short id for the site, so that two sites can share a backup folder. A restore keeps it."""
    return digest(f"tag {site.signing_key}")[:8]


class BackupSettings(Singleton):
    folder = models.CharField(
        _("folder for nightly backups"),
        max_length=500,
        blank=True,
        help_text=_(
            "A full path on the server, best on another disk. Leave it empty for no nightly backups."
        ),
    )
    keep = models.PositiveSmallIntegerField(
        _("nightly backups to keep"), default=14, validators=[MinValueValidator(1)]
    )
    last_at = models.DateTimeField(null=True, editable=False)  # by night or by command
    last_file = models.TextField(blank=True, editable=False)
    last_nightly_at = models.DateTimeField(null=True, editable=False)
    error = models.CharField(max_length=200, blank=True, editable=False)
    # Random for a site that was restored from a backup, and empty for the original.
    copy_tag = models.CharField(max_length=6, blank=True, editable=False)

    def __str__(self) -> str:
        return self.folder

    @classmethod
    @transaction.atomic
    def note_failure(cls, error: str) -> None:
        if cls.objects.filter(error="").update(error=error[:200]):
            backup_failed.send(None, error=error)
        cls.change(error=error[:200])


class Removal(models.Model):
    """A line of the record that `core.backup.removals` keeps."""

    LONGEST = 100

    line = models.CharField(max_length=LONGEST, unique=True)
    owed = models.BooleanField(default=False)  # a restore has still to carry it out

    def __str__(self) -> str:
        return self.line
