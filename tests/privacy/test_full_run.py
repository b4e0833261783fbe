"""A site's whole life under strace, which sees what native libraries do too."""

import re
import shutil
import sqlite3
import threading
from collections import Counter
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import requests

from integrations.webhooks.models import Event
from tests.faces import COLLINS, HOPPER, MODELS_DIR
from tests.privacy.traces import NAME, REFERENCE, WORDS, pieces, search
from tests.running import PASSWORD, wait_for
from vision.model_files import MINIFASNET, SFACE, YUNET

CALLS = "connect,sendto,sendmsg,sendmmsg,openat,creat"


@pytest.fixture
def outside():
    """Stands in for the model hub and for a webhook's receiver."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            file = MODELS_DIR / self.path.rpartition("/")[2]
            self.answer(file.read_bytes() if file.exists() else b"")

        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.answer(b"")

        def answer(self, body):
            server.asked.append(self.path)
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


class Administrator(requests.Session):
    def __init__(self, site):
        super().__init__()
        self.trust_env, self.site = False, site
        self.get(site.setup_link)
        form = {"username": "admin", "password1": PASSWORD, "password2": PASSWORD, "time_zone": "UTC"}
        self.submit(site.setup_link.removeprefix(site.url), form)

    def submit(self, path, form=None, **options):
        headers = {"X-CSRFToken": self.cookies["facesite_csrf"]}
        reply = self.post(self.site.url + path, form, headers=headers, **options)
        reply.raise_for_status()
        return reply


def live_a_day(site, admin, outside):
    """Returns the id of the person who is to be erased, and every secret that was made."""
    admin.submit("/settings/webhooks", {"url": f"{outside.url}/hook", "events": Event.values, "active": "on"})
    site.enroll("Grace Hopper", HOPPER)
    (photos := site.folder / "photos" / NAME).mkdir(parents=True)
    shutil.copy(COLLINS, photos)
    site.command("import_people", photos.parent, "--consent", f"signed by {NAME}")
    [pk] = [person["id"] for person in site.api("GET", "people").json()["results"] if person["name"] == NAME]
    admin.submit(f"/people/{pk}/edit", {"name": NAME, "reference": REFERENCE})
    roster = f"name,reference,group\n{NAME},{REFERENCE},Pilots\n{NAME},{REFERENCE},Pilots\n"
    admin.submit("/people/import", files={"file": ("roster.csv", roster)})  # left at its preview
    assert site.names_in(COLLINS) == [NAME]

    kiosk = {"Authorization": f"Bearer {site.command('create_kiosk', 'Door').stdout.strip()}"}
    attempt = site.api("POST", "kiosk/attempts", headers=kiosk).json()["id"]  # left in the middle
    for _ in range(4):
        frame = {"image": COLLINS.read_bytes()}
        site.api("POST", f"kiosk/attempts/{attempt}/frames", headers=kiosk, files=frame).raise_for_status()
    entry = {"person": pk, "direction": "in", "at": "2026-03-02T09:00:00Z", "reason": f"{NAME} forgot"}
    site.api("POST", "check-ins", json=entry).raise_for_status()
    pages = [admin.submit(f"/people/{pk}/{action}").text for action in ("pin", "invite", "withdrawal-link")]
    for path in re.findall(r"/(?:enroll|withdraw)/fs_[\w-]+", "".join(pages)):
        admin.get(site.url + path).raise_for_status()
    admin.submit("/lab", files={"image": COLLINS.read_bytes()})
    admin.submit("/lab/evaluation")
    admin.get(f"{site.url}/people/{pk}/export").raise_for_status()
    for method in ("eigenfaces-svm", "sface"):
        admin.submit("/settings/method", {"method": method})
        site.wait_until_idle()
        assert site.health()["method"] == method
    wait_for(lambda: outside.asked.count("/hook") >= 3)
    issued = "".join([*pages, kiosk["Authorization"], " ", site.session.headers["Authorization"]])
    return pk, {PASSWORD, *re.findall(r"fs_[\w-]{32}", issued)}


def face_of(site, pk):
    with closing(sqlite3.connect(site.data_dir / "facesite.sqlite3")) as database:
        rows = database.execute(
            "SELECT person_id, crop FROM enrollment_capture UNION ALL "
            "SELECT person_id, crop FROM recognition_recognition UNION ALL "
            "SELECT person_id, sample FROM enrollment_feature JOIN enrollment_capture c ON c.id = capture_id"
        ).fetchall()
    own, others = ([blob for owner, blob in rows if blob and (owner == pk) == mine] for mine in (True, False))
    return pieces(own, but_not=others)


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_a_full_run_contacts_nobody_else_and_keeps_nothing_of_the_erased(new_site, outside, tmp_path):
    site = new_site(FACESITE_DATABASE_URL="", FACESITE_MODELS_DIR="", HF_ENDPOINT=outside.url)
    quieting = re.compile("OFFLINE|TELEMETRY|DO_NOT_TRACK|PROXY", re.I)
    site.env = {name: value for name, value in site.env.items() if not quieting.search(name)}
    site.env["PYTHONDONTWRITEBYTECODE"] = "1"
    log = tmp_path / "calls"
    site.program = [
        "strace",
        "-ffqA",
        "--seccomp-bpf",
        "-s0",
        "-e",
        f"trace={CALLS}",
        "-o",
        str(log),
        *site.program,
    ]
    admin = Administrator(site.start())
    pk, secrets = live_a_day(site, admin, outside)
    traces = WORDS | face_of(site, pk)
    assert len(search(site.data_dir, traces)) > 30
    assert len(secrets) == 5 and search(site.data_dir, [secret.encode() for secret in secrets]) == []

    admin.submit(f"/people/{pk}/erase")
    assert site.names_in(COLLINS) == [None]
    site.wait_until_idle()

    assert search(site.data_dir, traces) == []
    assert not [private for private in ["Quillfeather", "Traceback", *secrets] if private in site.console]
    assert not [path for path in site.data_dir.rglob("*") if path.stat().st_mode & 0o077]
    calls = "".join(each.read_text() for each in tmp_path.glob("calls.*"))
    contacted = set(re.findall(r'sin6?_port=htons\((\d+)\).*?"(.+?)"', calls))
    assert contacted == {(str(outside.server_port), "127.0.0.1")}
    asked = Counter(path.rpartition("/")[2] for path in outside.asked if path != "/hook")
    assert asked.pop(MINIFASNET.name)  # again and again, since this hub does not have it
    assert asked == {YUNET.name: 1, SFACE.name: 1}
    made = {Path(path) for path in re.findall(r'"(.+?)", \S*O_(?:CREAT|TMPFILE)', calls)}
    assert any(path.name == "facesite.sqlite3" for path in made)
    semaphores = {path for path in made if path.match("/dev/shm/sem.*")}
    assert {path for path in made - semaphores if not path.is_relative_to(site.data_dir)} == set()
