"""Every URL, tried by callers who are limited to a group that none of the world's people is in."""

import io
import re
from copy import deepcopy
from datetime import timedelta
from itertools import count
from urllib.parse import urlencode
from zipfile import ZipFile

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, reset_queries
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from attendance import check_ins
from attendance.schedules import changes as shifts
from attendance.schedules.models import EVERY_DAY, Closure, Shift
from core.accounts.permissions import Role
from devices.kiosks import reviews
from enrollment import erasure
from enrollment.models import Consent
from enrollment.people import changes
from enrollment.people.models import Group, Person
from recognition.models import Recognition
from tests.doors.conftest import World, routes
from tests.doors.table import TABLE
from tests.doors.test_access import doors
from tests.faces import COLLINS, HOPPER
from tests.groups import group_of, limited_account, limited_key
from tests.identify import names_in

pytestmark = pytest.mark.long

OUTSIDER_ID = 87650400  # and each tenth id after it
SECRET_WORD = "Zebedee"  # in the name and reference of each outsider, and in their group's and shift's names
NAMES, IDS = re.compile(SECRET_WORD, re.IGNORECASE), re.compile(rf"\b{OUTSIDER_ID // 100}\d0\b")

EVERYONES = {"period"}  # rows of the whole site, whose pages show each caller their own people
# A face that is shown to them is logged as whom it is, for those who may know.
LOGGED = re.compile('INSERT INTO "(recognition_recognition|webhooks_delivery)')


class School:
    """The world is the other class. `own` has the rows of the callers' class."""

    def __init__(self, enroll):
        ids, now = count(OUTSIDER_ID, 10), timezone.now()

        def enroll_outsider(name, *photos):
            person = Person.objects.create(pk=next(ids), name=SECRET_WORD)
            changes.record_consent(person, Consent.Route.OPERATOR)
            return enroll(person, *photos)

        self.world = World(enroll_outsider)
        self.other = self.world.rows
        Person.objects.filter(pk=OUTSIDER_ID).update(reference=f"{SECRET_WORD}-1")
        Group.objects.update(name=SECRET_WORD)
        Shift.objects.update(name=SECRET_WORD)
        Closure.objects.create(group=self.other["group"], first=now.date(), last=now.date(), note=SECRET_WORD)
        assert names_in(COLLINS) == [None]  # an unknown face in the history, and then a visit by nobody
        reviews.open_review(self.other["review"].kind, self.other["kiosk"], None, now, [], b"")

        pupil = enroll("Own pupil", COLLINS)
        group = group_of("Own class", pupil, since=now - timedelta(days=3))
        shift = Shift(name="Own lesson", group=group, weekdays=EVERY_DAY, first=timezone.localdate())
        check_ins.add(pupil, "in", now - timedelta(days=2), "a test", "a test")
        assert names_in(COLLINS) == [pupil.name]
        self.own = {
            "person": pupil,
            "group": group,
            "shift": shifts.add(shift, "a test"),
            "capture": pupil.captures.get(),
            "recognition": Recognition.objects.get(person=pupil),
        }
        self.clients = {
            "operator": limited_account(group),
            "viewer": limited_account(group, role=Role.VIEWER),
            "key": limited_key(group),
        }

    def tries(self):
        """Each route, method and limited caller that would get in without a limit."""
        for route in routes():
            for method, allowed in doors(route).items():
                for caller in sorted(allowed & self.clients.keys()):
                    yield route, method, caller

    def own_path(self, route):
        self.world.rows = self.other | self.own
        path, self.world.rows = self.world.path(route), self.other
        return path

    def fields(self):
        """The other class, under each name by which a form or a filter takes it."""
        person, group, today = OUTSIDER_ID, self.other["group"].pk, str(timezone.localdate())
        return {
            **dict.fromkeys(("person", "people", "other", "keep"), person),
            **dict.fromkeys(("group", "target"), group),
            **dict.fromkeys(("shift", "like"), self.other["shift"].pk),
            **dict.fromkeys(("date", "first"), today),
            "entry": self.other["check-in"].pk,
            "safe": f"{person}:0",
            "direction": "out",
            "time": "00:00",
            "at": f"{today}T00:00:00Z",
            "reason": "none",
        }

    def send(self, client, route, method, path, fields=None):
        """The reply, with its `words` unpacked. Views that take an image get the outsider's."""
        view = getattr(route.callback, "cls", route.callback)
        cookies = deepcopy(client.cookies)
        reset_queries()  # a full log would hide the writes
        with self.world.undone(), CaptureQueriesContext(connection) as queries:
            if method == "GET":
                reply = client.get(path)
            elif method == "POST" and hasattr(view, "max_body_bytes"):
                photos = {
                    name: SimpleUploadedFile("a.jpg", HOPPER.read_bytes()) for name in ("image", "file")
                }
                reply = client.post(path, (fields or {}) | photos)
            elif view is route.callback:
                reply = client.post(path, fields)
            else:
                reply = getattr(client, method.lower())(path, fields or {}, "application/json")
            body = b"".join(reply)
        client.cookies = cookies  # one of the pages logs out
        assert not reply.get("Location", "").startswith("/login?")
        if body.startswith(b"PK"):
            with ZipFile(io.BytesIO(body)) as archive:
                body = b"".join(map(archive.read, archive.namelist()))
        reply.words = f"{reply.get('Location', '')} {body.decode(errors='ignore')}"
        reply.writes = [
            one["sql"] for one in queries if one["sql"].startswith(("INSERT", "UPDATE", "DELETE"))
        ]
        return reply


@pytest.fixture
def school(enroll):
    return School(enroll)


def test_asking_for_another_group_finds_nothing_and_changes_nothing(school):
    faults, fields = [], school.fields()
    for route, method, caller in school.tries():
        path, client = school.world.path(route), school.clients[caller]
        by_id = bool(route.pattern.converters) and TABLE[route.name].of not in EVERYONES
        query = {} if by_id else fields | dict.fromkeys(("from", "to"), fields["date"])
        reply = school.send(client, route, method, f"{path}?{urlencode(query)}", fields)
        found = {
            "a name": NAMES.search(reply.words),
            "a change": any(by_id or (IDS.search(sql) and not LOGGED.match(sql)) for sql in reply.writes),
            f"status {reply.status_code}": by_id and reply.status_code not in (400, 403, 404, 405),
        }
        faults += [f"{method} {route.name} as {caller}: {fault}" for fault in found if found[fault]]
    assert not faults, "\n".join(faults)


def test_nobody_else_appears_in_any_reply(school, enroll):
    held = enroll("Own pupil with an outsider's face", HOPPER)
    group_of("Own class", held)
    assert held.held_for_id == OUTSIDER_ID
    faults = []
    for route, method, caller in school.tries():
        paths = [school.own_path(route)]
        if "<int:pk>" in str(route.pattern) and TABLE[route.name].of == "person" and method == "GET":
            paths.append(paths[0].replace(f"/{school.own['person'].pk}", f"/{held.pk}", 1))
        for path in paths:
            reply = school.send(school.clients[caller], route, method, path)
            if found := NAMES.search(reply.words) or IDS.search(reply.words):
                faults.append(f"{method} {path} as {caller}: {reply.words[: found.end()][-80:]}")
    assert not faults, "\n".join(faults)

    # The same search does find them for someone who is not limited.
    for name, method in (("people", "GET"), ("export-entries", "GET"), ("recognise", "POST")):
        route = next(route for route in routes() if route.name == name)
        reply = school.send(school.world.client("operator"), route, method, f"{reverse(name)}?format=xlsx")
        assert NAMES.search(reply.words), name


def test_no_count_or_notice_changes_when_everyone_else_is_erased(school):
    def read_all():
        cache.clear()
        for route, method, caller in school.tries():
            if method == "GET" and caller != "viewer" and route.name not in ("healthz", "openapi"):
                path = f"{school.own_path(route)}?{dates * (caller == 'key')}"
                reply = school.send(school.clients[caller], route, method, path)
                if reply.status_code == 200 and re.search("html|json|csv", reply["Content-Type"]):
                    words = strip_tags(reply.words) if "html" in reply["Content-Type"] else reply.words
                    yield route.name, re.sub(r"\d\d:\d\d(:\d\d)?", "", " ".join(words.split()))

    dates = urlencode({"from": timezone.localdate() - timedelta(days=7), "to": timezone.localdate()})
    before = dict(read_all())
    for person in Person.objects.exclude(pk=school.own["person"].pk):
        erasure.erase(person, "a test")
    Recognition.objects.filter(person=None).delete()
    type(school.other["review"]).objects.all().delete()
    assert dict(read_all()) == before
    assert {"today", "history", "to-review", "attention", "api-history", "api-register"} <= before.keys()
