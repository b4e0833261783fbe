import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from core import model_store
from core.commands import SiteCommand
from core.methods import get_method
from research.evaluation.console import render_text
from research.evaluation.datasets import DatasetError
from research.evaluation.experiments import EXPERIMENTS, run_experiment
from research.evaluation.results import Report
from vision.methods import METHOD_NAMES, OFFLINE_METHOD
from vision.methods.base import CannotTrainError
from vision.model_files import ModelFilesError


class Command(BaseCommand):
    """It never opens the site's database."""

    help = "Measure accuracy on a folder of labelled faces"
    requires_system_checks: list[str] = []
    suppressed_base_arguments = SiteCommand.suppressed_base_arguments

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "experiment", choices=EXPERIMENTS, metavar="EXPERIMENT", help=", ".join(EXPERIMENTS)
        )
        parser.add_argument("data", type=Path, metavar="DATA", help="the data set's folder")
        parser.add_argument("--method", choices=METHOD_NAMES, metavar="M", help=", ".join(METHOD_NAMES))
        parser.add_argument("--json", action="store_true", dest="as_json", help="print the results as JSON")
        parser.add_argument("--report", type=Path, metavar="FILE.html", help="also write a report with plots")

    def handle(self, *args: Any, experiment: str, data: Path, **options: Any) -> None:
        file = options["report"]
        if file and (file.is_dir() or not file.parent.is_dir()):
            raise CommandError(f"Cannot write the report to {file}. Name a file in a folder that exists.")
        try:
            report = run_experiment(experiment, data, options["method"], get_method)
        except (DatasetError, CannotTrainError) as error:
            raise CommandError(error) from error
        except ModelFilesError as error:
            raise CommandError(
                f"{error} {model_store.advice()} --method {OFFLINE_METHOD} needs none."
            ) from error
        except OSError as error:
            raise CommandError(f"Cannot read {error.filename}: {error.strerror}.") from error
        self.stdout.write(json.dumps(report.data, indent=2) if options["as_json"] else render_text(report))
        if file:
            _write(report, file)


def _write(report: Report, file: Path) -> None:
    from research.evaluation.html_report import render_html  # matplotlib is slow to import

    try:
        file.write_text(render_html(report), encoding="utf-8")
    except OSError as error:
        raise CommandError(f"Cannot write the report to {file}: {error.strerror}.") from error
