from typing import Any

from django.core.management.commands import check

from core.storage import data_folder


class Command(check.Command):
    help = "Check the settings; with --deploy, for serving over HTTPS"

    def handle(self, *args: Any, **options: Any) -> None:
        if options["deploy"]:
            data_folder.prepare()  # the secret key is checked too, and it is in the database
        super().handle(*args, **options)
