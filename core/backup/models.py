from django.core.validators import MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from core.models import Singleton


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
    last_nightly_at = models.DateTimeField(null=True, editable=False)
    error = models.CharField(max_length=200, blank=True, editable=False)

    def __str__(self) -> str:
        return self.folder
