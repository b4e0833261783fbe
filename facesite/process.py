"""What every Facesite process sets before Django and the numeric libraries load."""

import os
import sys

from vision.memory import limit_kept_memory


def configure() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "facesite.settings")
    # Requests already run in parallel, so extra threads for each matrix product would only compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # While an import or export keeps Python busy, a check-in waits this long for the GIL after each query.
    sys.setswitchinterval(0.001)
    os.umask(0o077)
    limit_kept_memory()
