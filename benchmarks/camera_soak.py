"""Run busy door cameras for a long time, and print the site's memory each minute."""

import argparse
import time

import psutil

from benchmarks.doors import cameras_process, door_cameras
from benchmarks.visits import kiosk_site


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.camera_soak", description=__doc__)
    parser.add_argument("--cameras", type=int, default=8)
    parser.add_argument("--minutes", type=int, default=60)
    asked = parser.parse_args()
    print(
        "minute  cameras' MB  server's MB  threads  open files  cameras' CPU s  visits sent  last entry  pid"
    )
    with kiosk_site(0) as (site, _secrets), door_cameras(site, asked.cameras) as doors:
        server, start = psutil.Process(site.server.pid), time.monotonic()
        for minute in range(1, asked.minutes + 1):
            time.sleep(max(0, start + 60 * minute - time.monotonic()))
            process = cameras_process(site)
            ours, servers = (each.memory_info().rss / 2**20 for each in (process, server))
            entries = site.api("GET", "history").json()["results"]
            print(
                f"{minute:6} {ours:12.1f} {servers:12.1f} {process.num_threads():8} {process.num_fds():11}",
                f"{sum(process.cpu_times()[:2]):15.0f} {sum(map(len, doors.entered.values())):12}",
                f"{max((entry['id'] for entry in entries), default=0):11} {process.pid}",
                flush=True,
            )
        print(site.console)


if __name__ == "__main__":
    main()
