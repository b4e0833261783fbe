"""A report as text for the terminal."""

from rich import box
from rich.console import Console
from rich.table import Column, Table

from research.evaluation.results import Report


def render_text(report: Report) -> str:
    console = Console(markup=False, emoji=False, highlight=False)
    with console.capture() as captured:
        console.print(report.title, style="bold")
        console.print(report.summary)
        for section in report.sections:
            if not section.table and section.plots:
                continue
            console.print(f"\n{section.title}", style="bold")
            if section.text:
                console.print(section.text)
            if section.table:
                columns = (Column(name, overflow="fold") for name in section.table.columns)
                table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
                for row in section.table.rows:
                    table.add_row(*map(str, row))
                console.print(table)
    return captured.get()
