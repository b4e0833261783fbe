"""The last release, installed from git with the versions of everything that it was tested with."""

import subprocess
import sys

import platformdirs
from filelock import FileLock

from tests.running import ROOT

COMMIT = "423ace055523f7b606f11d7e33eed74b5b82867f"  # 0.1.0


def released_program():
    """The commit fixes all that is installed, so the environment is kept from one run to the next."""
    cache = platformdirs.user_cache_path("facesite-tests", ensure_exists=True)
    folder = cache / f"{COMMIT}-{sys.implementation.cache_tag}"
    constraints, whole = folder / "constraints.txt", folder / "whole"
    with FileLock(cache / "installing.lock"):
        if not (whole.exists() and (folder / "bin" / "python").exists()):
            subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
            constraints.write_bytes(
                subprocess.check_output(["git", "show", f"{COMMIT}:constraints.txt"], cwd=ROOT)
            )
            source = f"git+{ROOT.as_uri()}@{COMMIT}"
            subprocess.run(
                [folder / "bin" / "pip", "install", "-q", "--no-compile", "-c", constraints, source],
                check=True,
            )
            whole.touch()
    return [folder / "bin" / "python", "-I", folder / "bin" / "facesite"]  # -I: none of today's code
