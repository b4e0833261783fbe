"""A real site in its own processes, driven as a user would: by command and over HTTP."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import requests

from tests.faces import MODELS_DIR

ROOT = Path(__file__).resolve().parents[1]
POSTGRES_URL = os.environ.get("FACESITE_TEST_DATABASE_URL", "")
PASSWORD = "correct horse battery"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=90, what="the condition"):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if result := condition():
                return result
        time.sleep(0.05)
    raise AssertionError(f"Waited {seconds} s for {what}")


class RunningSite:
    def __init__(self, folder, migrated=None, **variables):
        folder.mkdir(parents=True, exist_ok=True)
        self.migrated = migrated
        self.folder, self.data_dir, self.port = folder, folder / "data", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.program = [sys.executable, str(ROOT / "manage.py")]
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("FACESITE_", "DJANGO_", "PYTHONDONTWRITEBYTECODE"))
        }
        self.env |= {
            "FACESITE_DATA_DIR": str(self.data_dir),
            "FACESITE_MODELS_DIR": str(MODELS_DIR),
            "HF_HUB_OFFLINE": "1",
        }
        self.env |= {name: str(value) for name, value in variables.items()}
        self.processes = []

    def command(self, *arguments, check=True):
        done = subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def spawn(self, *command, cwd=None, **variables):
        with (self.folder / "console.log").open("ab") as log:
            process = subprocess.Popen(
                command,
                env=self.env | variables,
                cwd=cwd or self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    def copy_tables(self):
        """Take the data folder that `facesite migrate` made for all tests. False if this site does not."""
        if self.migrated and not self.data_dir.exists():
            shutil.copytree(self.migrated(), self.data_dir)
        return bool(self.migrated)

    def start(self, *arguments):
        self.copy_tables()
        started = self.console.count("Method: ")
        self.server = self.spawn(*self.program, "serve", "--port", str(self.port), *arguments)
        wait_for(
            lambda: self.console.count("Method: ") > started or self.server.poll() is not None,
            what="the server",
        )
        assert self.server.poll() is None, self.console
        return self

    def start_worker(self, *arguments, **variables):
        return self.spawn(
            sys.executable, "-m", "celery", "-A", "facesite", "worker", *arguments, cwd=ROOT, **variables
        )

    def stop(self, how=signal.SIGINT):
        self.server.send_signal(how)
        return self.server.wait(30)

    def close(self):
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    @property
    def console(self):
        log = self.folder / "console.log"
        return log.read_text() if log.exists() else ""

    @property
    def setup_link(self):
        return wait_for(lambda: re.findall(r"http\S+/setup/\S+", self.console), what="the set-up link")[-1]

    @cached_property
    def session(self):
        session = requests.Session()
        session.trust_env = False
        session.headers["Authorization"] = f"Bearer {self.command('create_api_key', 'tests').stdout.strip()}"
        return session

    def api(self, method, path, **options):
        return self.session.request(method, f"{self.url}/api/v1/{path}", timeout=60, **options)

    def health(self):
        return requests.get(f"{self.url}/healthz", timeout=30).json()

    def wait_until_idle(self):
        wait_for(lambda: self.health().get("pending_jobs") == 0, what="the jobs")

    def enroll(self, name, *photos, wait=True):
        person = self.api("POST", "people", json={"name": name, "consent": "in a test"}).json()["id"]
        for photo in photos:
            self.api(
                "POST", f"people/{person}/captures", files={"image": photo.read_bytes()}
            ).raise_for_status()
        if wait:
            self.wait_until_idle()
        return person

    def names_in(self, photo):
        reply = self.api("POST", "identify", files={"image": photo.read_bytes()})
        reply.raise_for_status()
        return [face["person"] and face["person"]["name"] for face in reply.json()["faces"]]

    def set_up(self, page):
        """Create the first administrator in this browser page, which is then logged in."""
        page.goto(self.setup_link)
        page.fill("[name=username]", "admin")
        page.fill("[name=password1]", PASSWORD)
        page.fill("[name=password2]", PASSWORD)
        page.get_by_role("button", name="Create the account").click()
        page.wait_for_url("**/start")
        page.goto(page.url.replace("/start", "/people"))


def create_database(server_url):
    name = f"site_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return urlsplit(server_url)._replace(path=name).geturl()


@cache
def migrated_folder(parent):
    """A data folder with empty tables. Copying it saves each test the seconds that migrating takes."""
    site = RunningSite(parent / "migrated")
    site.command("migrate")
    return site.data_dir


@pytest.fixture
def new_site(tmp_path):
    """`new_site(**variables)` is a site that has not been started, on the store under test.

    With `migrated=None`, it makes its own data folder and tables, as a user's does.
    """
    sites = []

    def make(**variables):
        if POSTGRES_URL and "FACESITE_DATABASE_URL" not in variables:
            variables["FACESITE_DATABASE_URL"] = create_database(POSTGRES_URL)
        if "FACESITE_DATABASE_URL" not in variables:
            variables.setdefault("migrated", partial(migrated_folder, tmp_path.parent))
        sites.append(RunningSite(tmp_path / f"site{len(sites)}", **variables))
        return sites[-1]

    yield make
    for made in sites:
        made.close()
        print(made.console)


@pytest.fixture
def site(new_site):
    """A running `facesite serve` with nobody in it."""
    return new_site().start()
