"""A real Redis and a real PostgreSQL of the test's own, which it may stop and start."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import redis

from tests.running import free_port, wait_for

REDIS = shutil.which("redis-server")
PG_CTL = max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None) or shutil.which("pg_ctl")


class Redis:
    """It saves nothing, so it always comes back empty."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        arguments = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen([REDIS, *arguments], stdout=subprocess.DEVNULL)
        wait_for(self.answers, what="Redis")

    def answers(self):
        try:
            return redis.Redis.from_url(self.url).ping()
        except redis.ConnectionError:
            return False

    def commands(self, name):
        """How often it has been sent this command since it started."""
        return redis.Redis.from_url(self.url).info("commandstats").get(f"cmdstat_{name}", {}).get("calls", 0)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()


class Postgres:
    def __init__(self):
        self.port, self.folder = free_port(), tempfile.mkdtemp(prefix="facesite-postgres-")
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)

    def control(self, *arguments):
        command = [PG_CTL, "-D", self.folder, *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self.control(
            "start", "-o", f"-h 127.0.0.1 -p {self.port} -k {self.folder}", "-l", f"{self.folder}/log"
        )

    def stop(self):
        self.control("stop", "-m", "immediate")

    def __enter__(self):
        self.control("initdb", "-o", "-A trust -U postgres -E UTF8 --locale=C")
        self.start()
        return self

    def __exit__(self, *error):
        if Path(self.folder, "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)


@pytest.fixture
def redis_server():
    if not REDIS:
        pytest.skip("redis-server is not installed")
    with Redis() as server:
        yield server


@pytest.fixture
def postgres_server():
    if not PG_CTL:
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as server:
        yield server
