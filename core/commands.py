"""The base of commands that work on a site."""

from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from core import model_store
from core.storage import data_folder
from vision.model_files import ModelFilesError


class SiteCommand(BaseCommand):
    """Prepares the data folder and the database first, and reports their errors in one line."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
    }

    def prepare(self) -> None:
        data_folder.prepare()

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except ModelFilesError as error:
            raise CommandError(f"{error} {model_store.advice()}") from error
        except DatabaseError as error:
            raise CommandError(f"The database cannot be used: {str(error).splitlines()[0]}") from error
