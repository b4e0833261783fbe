"""What every Facesite process sets before Django and the numeric libraries load."""

import os
import sys

from vision.memory import limit_kept_memory


def configure() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "facesite.settings")
    # Requests run side by side, so threads inside one product of matrices only get in each other's way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Beside an import or export, a check-in waits this long after each query for its turn to run Python.
    sys.setswitchinterval(0.001)
    os.umask(0o077)
    limit_kept_memory()
