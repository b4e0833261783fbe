"""Run every benchmark, or the named ones, and print each as a table."""

import argparse
import pkgutil
from importlib import import_module

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

import benchmarks
from vision.memory import limit_kept_memory

PREFIX = "bench_"
VERDICTS = {True: "met", False: "MISSED", None: ""}


def main() -> None:
    modules = (module.name for module in pkgutil.iter_modules(benchmarks.__path__))
    known = [name.removeprefix(PREFIX) for name in modules if name.startswith(PREFIX)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    names = parser.parse_args().names or known
    if unknown := set(names) - set(known):
        parser.error(f"no benchmark named {', '.join(sorted(unknown))}; choose from {', '.join(known)}")

    limit_kept_memory()  # as in a server
    console = Console()
    if not console.is_terminal:
        console.width = 180
    for name in names:
        module = import_module(f"benchmarks.{PREFIX}{name}")
        console.print(f"{name}: {module.__doc__}".splitlines()[0], style="bold", markup=False)
        table = Table("Work", "Median (quartiles)", "Target", "", box=box.MARKDOWN)
        for row in module.run():
            table.add_row(Text(row.work), Text(row.result), row.target, VERDICTS[row.met])
        console.print(table)


if __name__ == "__main__":
    main()
