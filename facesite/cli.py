"""The `facesite` command."""

import gc
import io
import sys
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import (
    BaseCommand,
    CommandError,
    ManagementUtility,
    get_commands,
    load_command_class,
)

from facesite import process


class Utility(ManagementUtility):
    def fetch_command(self, subcommand: str) -> BaseCommand:
        command = super().fetch_command(subcommand)
        gc.freeze()
        gc.enable()
        if subcommand == "migrate":  # Django users run it first, before there is a data folder
            from core.storage.data_folder import make_folder, refuse_a_lost_database

            make_folder()
            refuse_a_lost_database()
        return command

    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only)
        from django.conf import settings

        ours = {name: app for name, app in get_commands().items() if app in settings.OWN_APPS}
        names = sorted(ours, key=lambda name: (name != "serve", name))
        return "\n".join(
            [
                "usage: facesite COMMAND [options]\n",
                *(f"  {name:<18}{load_command_class(ours[name], name).help}" for name in names),
                "\n`facesite COMMAND --help` explains one. `facesite help --commands` lists Django's too.\n",
            ]
        )


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        print(f"facesite {version('facesite')}")
        return
    process.configure()
    gc.disable()  # until the command is loaded, since collections take a quarter of the time of importing
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may have letters that the console lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        Utility().execute()
    except (ImproperlyConfigured, CommandError) as error:
        sys.exit(f"facesite: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
