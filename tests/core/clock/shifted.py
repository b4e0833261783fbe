"""`python -m tests.core.clock.shifted FILE MODULE ...` runs a module with its own clock set ahead.

FILE holds the seconds, and may be changed while it runs.
"""

import runpy
import sys
import threading
import time
from pathlib import Path

import time_machine

if __name__ == "__main__":
    file, sys.argv = Path(sys.argv[1]), sys.argv[2:]
    clock = time_machine.travel(time.time() + float(file.read_text())).start()

    def follow(ahead):
        while True:
            time.sleep(0.1)
            wanted = float(file.read_text() or ahead)
            clock.shift(wanted - ahead)
            ahead = wanted

    threading.Thread(target=follow, args=[float(file.read_text())], daemon=True).start()
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
