"""A site with one of everything, each under a name that tries to be markup."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse
from django.utils import timezone

from attendance import check_ins
from attendance.models import Place
from attendance.my_hours.models import HoursLink
from attendance.pay import closing, rules
from attendance.schedules import changes as shifts
from attendance.schedules.models import EVERY_DAY, LeaveKind, Shift
from core.accounts.models import Account, PasswordLink, SetupLink
from core.accounts.permissions import Role
from core.api.models import ApiKey, Scope
from core.models import Site
from devices.cameras.models import Camera
from devices.kiosks import attempts, pins, reviews
from devices.kiosks.models import Kiosk
from devices.kiosks.pairing import COOKIE
from enrollment.importing.models import Entry, Import
from enrollment.models import Consent, ConsentSettings, Invitation, WithdrawalLink
from enrollment.people import changes
from enrollment.people.models import Person
from integrations.compreface.examples import image_id
from integrations.webhooks.models import Delivery, Event, Webhook
from privacy.models import FaceUse
from recognition.history import Origin, sender_of
from recognition.identification import identify
from recognition.models import Recognition, Video
from tests.doors.table import TABLE
from tests.faces import HOPPER
from tests.groups import group_of

HOSTILE = "=<xss a=\"q\" b='q'>&{{7*7}}%s</title>\nX-Xss: 1"


def all_routes(patterns=None):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        yield from all_routes(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern]


def routes():
    return [route for route in all_routes() if route.name in TABLE]


def bearer(secret, **options):
    return Client(headers={"Authorization": f"Bearer {secret}"}, raise_request_exception=False, **options)


class World:
    def __init__(self, enroll):
        Site.change(name=HOSTILE, logo=b"a logo")
        ConsentSettings.change(wording=HOSTILE)
        person = enroll(HOSTILE, HOPPER)
        Person.objects.update(reference=HOSTILE)
        enroll(HOSTILE, HOPPER)  # held, since it is the same face
        group = group_of(HOSTILE, person, since=timezone.now() - timedelta(days=3))
        place, _ = (Place.objects.create(name=f"{HOSTILE}{number}") for number in (1, 2))
        shift = Shift(name=HOSTILE, group=group, place=place, weekdays=EVERY_DAY, first=timezone.localdate())
        shift = shifts.add(shift, HOSTILE)
        changes.record_consent(person, Consent.Route.API, HOSTILE)
        identify(HOPPER.read_bytes(), Origin(Recognition.Source.API, HOSTILE))
        pins.reset(person, HOSTILE)
        now = timezone.now()
        kind = LeaveKind.objects.create(name=HOSTILE)
        person.excuses.create(kind=kind, first=now.date() - timedelta(days=1), last=now.date(), note=HOSTILE)
        person.mails.create(kind="hours", state="failed", problem="refused", reply=HOSTILE)
        FaceUse.objects.create(person=person, last_at=now, expires_at=now)
        webhook = Webhook.objects.create(url=f"http://127.0.0.1/{HOSTILE}", events=Event.values)
        check_ins.add(person, "in", now - timedelta(days=2), HOSTILE, HOSTILE)
        check_in = check_ins.add(person, "in", now - timedelta(minutes=1), HOSTILE, HOSTILE)
        rules.save(group, now.date() - timedelta(days=9), {"daily_overtime_after": 480}, HOSTILE)
        batch = Import.objects.create(state=Import.State.PREVIEW, ignored_columns=[HOSTILE])
        Entry.of(HOSTILE, batch=batch, row=1, reference=f"{HOSTILE}2", groups=[HOSTILE]).save()
        key, key_secret = ApiKey.issue(name=HOSTILE, scopes=Scope.values)
        kiosk, kiosk_secret = Kiosk.issue(name=HOSTILE, paired=True)
        video = Video.objects.create(name=HOSTILE, sender=sender_of(key), size=0, state=Video.State.DONE)
        Recognition.objects.update(video=video, stream=HOSTILE, start=0, end=1)
        self.accounts = {
            role.name.lower(): Account.objects.create(username=f"{HOSTILE} {role}", role=role)
            for role in Role
        }
        invited = Account.objects.create(username=HOSTILE, role=Role.VIEWER)
        self.secrets = {
            "key": key_secret,
            "kiosk": kiosk_secret,
            "enrollment": Invitation.issue(person=person)[1],
            "withdrawal": WithdrawalLink.issue(person=person)[1],
            "hours": HoursLink.issue(person=person)[1],
            "password": PasswordLink.issue(account=invited)[1],
            "spent": SetupLink.issue()[1],
        }
        self.rows = {
            "person": person,
            "group": group,
            "place": place,
            "shift": shift,
            "period": closing.close(now.date() - timedelta(days=9), now.date() - timedelta(days=2), HOSTILE),
            "leave kind": kind,
            "request": person.requests.create(kind=kind, first=now.date(), last=now.date(), note=HOSTILE),
            "capture": person.captures.get(),
            "recognition": Recognition.objects.get(),
            "video": video,
            "check-in": check_in,
            "import": batch,
            "account": invited,
            "key": key,
            "kiosk": kiosk,
            "camera": Camera.objects.create(name=HOSTILE, address="rtsp://127.0.0.1:1/a", problem="silent"),
            "attempt": attempts.start(kiosk),
            "review": reviews.refused(kiosk, person, now, ["looks_fake"], b"a strip"),
            "webhook": webhook,
            "delivery": Delivery.objects.first(),
        }
        self.sessions = {}
        for caller, account in self.accounts.items():
            (client := Client()).force_login(account, "django.contrib.auth.backends.ModelBackend")
            self.sessions[caller] = client.cookies["facesite_session"].value
        self._clients = {}

    def secret_of(self, caller):
        return self.secrets.get(caller.removesuffix(" link"))

    def client(self, caller, **options):
        """It offers its secret in every way that any secret is taken."""
        secret = self.secret_of(caller)
        known = (caller, *options)
        if known not in self._clients:
            self._clients[known] = (
                bearer(secret, **options) if secret else Client(raise_request_exception=False, **options)
            )
        client = self._clients[known]
        client.cookies.clear()
        if secret:
            client.cookies[COOKIE] = secret
        elif caller in self.sessions:
            client.cookies["facesite_session"] = self.sessions[caller]
        return client

    def path(self, route, token=None):
        door = TABLE[route.name]
        token = token or self.secrets.get(getattr(door, "link", ""), self.secrets["withdrawal"])
        values = {
            "pk": self.rows[door.of].pk,
            "capture": self.rows["capture"].pk,
            "person": self.rows["person"].pk,
            "subject": self.rows["person"].name.splitlines()[0],
            "example": image_id(self.rows["capture"].pk),
            "token": token,
            "receipt": token,
        }
        return reverse(route.name, kwargs={name: values.get(name, 1) for name in route.pattern.converters})

    @contextmanager
    def undone(self):
        with transaction.atomic():
            yield
            transaction.set_rollback(True)


@pytest.fixture
def world(enroll):
    return World(enroll)
