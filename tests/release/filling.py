"""A site with some of everything, made through the released program's own pages, API and commands."""

import csv
import io
import re
from datetime import UTC, datetime, timedelta

from tests.faces import PHOTOS, head_pose
from tests.running import wait_for
from tests.servers import Redis
from tests.visitor import Visitor

TODAY = datetime.now(UTC).date()
WEEK = [TODAY + timedelta(days=day - TODAY.weekday() - 14) for day in range(7)]  # a whole one, in the past
DATES = f"from={WEEK[0]}&to={WEEK[-1]}"
PANS = (0, -30, 30)

# Nobody is expected before they were added, and no page can add someone last month.
BACKDATE = """
from datetime import datetime, timedelta
from django.db.models import F
from attendance.models import Joining
from enrollment.models import Person
Person.objects.update(created_at=F("created_at") - timedelta(30))
Joining.objects.update(at=F("at") - timedelta(30))
monday = datetime.fromisoformat("{monday}T12:00+09:00")
Joining.objects.filter(person__name="Held").update(at=monday + timedelta(1))
away = Person.objects.get(name="Withdrawn").inactive_stretches
away.create(since=monday + timedelta(2), until=monday + timedelta(2.2))
"""


def photos(face):
    return [head_pose(face, 1, pan) for pan in PANS]


def found(pattern, reply):
    return re.search(pattern, reply.text)[1]


def exported(visitor, path):
    return list(csv.DictReader(io.StringIO(visitor.open(f"{path}?{DATES}").content.decode("utf-8-sig"))))


class FilledSite:
    """Stopped, with jobs waiting. It remembers its secrets, and what it showed."""

    def __init__(self, site, receiver):
        self.site, self.receiver, self.backup = site.start(), receiver, site.folder / "site.zip"
        self.admin, self.ids, self.links = Visitor(site).set_up("Asia/Tokyo"), {}, {}
        self.add_settings()
        self.add_accounts_and_keys()
        self.add_people()
        self.add_attendance()
        self.add_kiosks()
        site.wait_until_idle()
        site.stop()
        with Redis() as broker:  # with no worker, so that jobs wait
            site.env["FACESITE_REDIS_URL"] = broker.url
            site.start()
            self.leave_work()
            self.remember()
            site.command("backup", self.backup)
            site.stop()

    def call(self, method, path, **body):
        reply = self.site.api(method, path, json=body or None)
        reply.raise_for_status()
        return reply.content and reply.json()

    def add_settings(self):
        logo = {"logo": (PHOTOS / "reference.jpg").read_bytes()}
        self.admin.submit("/settings", {"name": "Harbour School", "time_zone": "Asia/Tokyo"}, files=logo)
        days = {"crop_days": 17, "history_days": 171, "abandoned_days": 31, "unused_face_days": 371}
        self.admin.submit("/settings/privacy", days | {"wording": "I agree to the harbour's terms."})
        rules = {"repeat_minutes": 3, "longest_stay_hours": 13, "people_check_out": "on"}
        self.admin.submit("/settings/attendance", rules)
        hook = {"url": self.receiver.url, "events": ["person.checked_in", "person.enrolled"]}
        self.webhook_secret = found(r"(whsec_[\w+/=]+)", self.admin.submit("/settings/webhooks", hook))

    def add_accounts_and_keys(self):
        for name, role in (("viewer", 1), ("operator", 2), ("invited", 2)):
            page = self.admin.submit("/settings/accounts", {"username": name, "role": role})
            self.links[name] = found(r"(/password/fs_[\w-]+)", page)
        for name in ("viewer", "operator"):
            Visitor(self.site).set_password(self.links[name])
        self.keys = {}
        for name in ("Revoked", "Payroll"):
            page = self.admin.submit("/settings/keys", {"name": name, "scopes": ["attendance:read"]})
            self.keys[name] = found(r"(fs_[\w-]{32})", page)
        self.admin.submit(found(r"(/settings/keys/\d+/revoke)", page))

    def add_person(self, name, *pictures):
        self.ids[name] = self.site.enroll(name, *pictures, wait=False)
        return self.ids[name]

    def invite(self, name):
        link = self.call("POST", f"people/{self.ids[name]}/invitations")["url"]
        return link.removeprefix(self.site.url)

    def enroll_by_link(self, name, face):
        """Returns their withdrawal link."""
        self.add_person(name)
        phone, link = Visitor(self.site), self.invite(name)
        phone.submit(f"{link}/consent", {"wording": found(r'data-wording="(\w+)"', phone.open(link))})
        frames = [("image", photo.read_bytes()) for photo in photos(face)]
        result = phone.submit(f"{link}/captures", {"pose": PANS}, files=frames).json()["url"]
        return f"/withdraw/{result.rpartition('/')[2]}"

    def add_people(self):
        self.add_person("Zoë Núñez", *photos(1), PHOTOS / "refused" / "no-face.jpg")
        self.links["withdrawal"] = self.enroll_by_link("By Link", 2)
        for name, face in (("Withdrawn", 3), ("Deactivated", 4), ("Erased", 5)):
            self.add_person(name, *photos(face))
        self.add_person("Invited")
        self.links["enrollment"] = self.invite("Invited")
        self.site.wait_until_idle()
        self.add_person("Held", head_pose(1, 1, 15))
        self.call("DELETE", f"people/{self.ids['Withdrawn']}/consent")
        self.call("PATCH", f"people/{self.ids['Deactivated']}", active=False)
        self.site.wait_until_idle()
        assert self.site.names_in(head_pose(2, 2)) == ["By Link"]
        assert self.site.names_in(head_pose(9, 2)) == [None]
        roster = "name,reference,group\nOn The Roster,R-9,Choir\n"
        preview = self.admin.submit("/people/import", files={"file": ("roster.csv", roster)})
        self.links["import"] = preview.url.removeprefix(self.site.url)

    def add_entry(self, name, direction, day, clock):
        at = f"{WEEK[day]}T{clock}+09:00"
        return self.call(
            "POST", "check-ins", person=self.ids[name], direction=direction, at=at, reason="Lost"
        )

    def add_attendance(self):
        group = self.call("POST", "groups", name="Class 1")["id"]
        self.call("POST", "groups", name="Nobody Yet")
        for name in ("Zoë Núñez", "By Link", "Withdrawn"):
            self.call("PATCH", f"people/{self.ids[name]}", groups=[group], reference=f"R-{self.ids[name]}")
        club = self.call("POST", "groups", name="Any Time")["id"]
        self.call("PATCH", f"people/{self.ids['Held']}", groups=[club])
        self.site.command("shell", "-c", BACKDATE.format(monday=WEEK[0]))
        no_start = {"weekdays": range(7), "grace_minutes": 5, "since": WEEK[0]}
        self.admin.submit(f"/people/groups/{club}/expected-days", no_start)
        self.add_entry("Held", "in", 3, "23:00")
        for since, start in ((WEEK[0], "09:00"), (WEEK[3], "10:00")):
            schedule = {"weekdays": range(5), "start": start, "grace_minutes": 5, "since": since}
            self.admin.submit(f"/people/groups/{group}/expected-days", schedule)
        self.admin.submit("/timesheets/closed-dates", {"first": WEEK[4], "note": "Founding day"})
        excuse = {"first": WEEK[1], "last": WEEK[2], "note": "Dentist"}
        self.admin.submit(f"/people/{self.ids['By Link']}/excused-days", excuse)
        for day, arrival in enumerate(("08:55", "09:20", "09:00", "09:50")):
            self.add_entry("Zoë Núñez", "in", day, arrival)
            last = self.add_entry("Zoë Núñez", "out", day, "17:00")
        correction = {"direction": "out", "date": WEEK[3], "time": "16:30", "reason": "Left sooner"}
        self.admin.submit(f"/timesheets/entries/change?entry={last['id']}", correction)
        mistake = self.add_entry("By Link", "in", 0, "08:00")
        void = {"void": "", "void-reason": "Wrong person"}
        self.admin.submit(f"/timesheets/entries/change?entry={mistake['id']}", void)
        self.add_entry("Withdrawn", "in", 0, "09:30")  # with no check-out

    def add_kiosks(self):
        self.kiosks = {
            name: self.site.command("create_kiosk", name, "--mode", "in").stdout.strip()
            for name in ("Old Door", "Front Door")
        }
        self.admin.submit("/kiosks/1/revoke")
        self.links["pairing"] = found(
            r'id="code">([\w-]+)', self.admin.submit("/kiosks", {"name": "Gym", "mode": "out"})
        )
        page = self.admin.submit(f"/people/{self.ids['Withdrawn']}/pin")
        self.pin = {name: found(rf'id="{name}">(\d+)', page) for name in ("number", "pin")}
        kiosk = {"Authorization": f"Bearer {self.kiosks['Front Door']}"}
        self.site.api("POST", "kiosk/pin", json=self.pin, headers=kiosk).raise_for_status()
        wait_for(lambda: b"Withdrawn" in b"".join(body for *_, body in self.receiver.received))

    def leave_work(self):
        self.add_person("Waiting Upload", *photos(6))
        self.enroll_by_link("Waiting Link", 7)
        self.add_entry("Invited", "in", 5, "11:00")
        self.call("DELETE", f"people/{self.ids['Erased']}")
        assert self.site.health()["pending_jobs"] >= 7

    def remember(self):
        settled = [pk for name, pk in self.ids.items() if not name.startswith(("Waiting", "Erased"))]
        calls = ["groups", "history", "check-ins?include_voided=true", f"timesheet?{DATES}"]
        self.replies = {
            path: self.call("GET", path) for path in [*calls, *(f"people/{pk}" for pk in settled)]
        }
        exports = [f"/timesheets{name}/export" for name in ("", "/totals", "/register", "/entries")]
        self.exports = {path: exported(self.admin, path) for path in exports}
        marks = {row["Status"] for row in self.exports["/timesheets/export"]}
        assert marks >= {"Present", "Late", "Absent", "Excused"}
