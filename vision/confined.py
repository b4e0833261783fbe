"""Runs a decoder in a child process, with limits on memory and processor time.

It is for formats whose header does not tell how much memory they need, such as HEIC.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

MAX_SECONDS = 30  # of processor time, so that a busy machine does not refuse more files
WATCH_SECONDS = 0.005
ROOT = Path(__file__).parents[1]

T = TypeVar("T")


class StoppedError(Exception):
    """The reader took too much memory or time, or crashed."""


def call(function: Callable[..., T], *arguments: Any, memory: int) -> T:
    """What the function returns or raises. It must not need Django. `memory` is in bytes."""
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-m", __name__], cwd=ROOT, **pipes) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        assert child.stdout
        reader = psutil.Process(pickle.load(child.stdout))  # on Windows the child is only its launcher
        answer = pool.submit(_ask, child, function, arguments)
        # Memory is polled, because only Linux can enforce a limit on it.
        with suppress(psutil.NoSuchProcess):
            while not wait([answer], WATCH_SECONDS).done:
                if reader.memory_info().rss > memory or sum(reader.cpu_times()[:2]) > MAX_SECONDS:
                    reader.kill()
        result = answer.result()
    if isinstance(result, Exception):
        raise result
    return result


def _ask(child: Any, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        with child.stdin:
            pickle.dump((function, arguments), child.stdin)
        return pickle.load(child.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        return StoppedError()


def _answer() -> None:
    with sys.stdout.buffer as parent:
        pickle.dump(os.getpid(), parent)
        parent.flush()
        function, arguments = pickle.load(sys.stdin.buffer)
        try:
            result = function(*arguments)
        except Exception as error:
            result = error
        pickle.dump(result, parent, pickle.HIGHEST_PROTOCOL)


if __name__ == "__main__":
    _answer()
