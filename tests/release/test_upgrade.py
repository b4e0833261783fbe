"""What the last release stored opens whole. It is judged by what users see, so the schema may change."""

import io
from zipfile import ZipFile

import pytest
from standardwebhooks import Webhook

from tests.faces import head_pose, needs_shared
from tests.release.filling import DATES, WEEK, exported
from tests.running import create_database, wait_for
from tests.visitor import Visitor

pytestmark = [pytest.mark.long, needs_shared]


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_released_site_opens(database, request, new_site):
    old = request.getfixturevalue(f"released_on_{database}")
    place = {name: old.site.env[name] for name in ("FACESITE_DATA_DIR", "FACESITE_DATABASE_URL")}

    assert_whole(new_site(**place), old)


@pytest.mark.parametrize(
    ("made_on", "database"), [("sqlite", "sqlite"), ("sqlite", "postgresql"), ("postgresql", "sqlite")]
)
def test_a_released_backup_restores(made_on, database, request, new_site):
    old = request.getfixturevalue(f"released_on_{made_on}")
    url = create_database(request.getfixturevalue("postgresql").url) if database == "postgresql" else ""
    site = new_site(FACESITE_DATABASE_URL=url)

    site.command("restore", old.backup)

    assert_whole(site, old)


def assert_whole(site, old):
    old.receiver.received.clear()
    site.session = old.site.session
    site.start().wait_until_idle()
    admin = Visitor(site)
    admin.cookies.update(old.admin.cookies)  # they are still logged in
    for path, reply in old.replies.items():
        assert without_additions(site.api("GET", path).json(), reply) == reply, path
    for path, rows in old.exports.items():
        assert without_additions(exported(admin, path), rows) == rows, path
    for check in (
        check_pages,
        check_faces,
        check_webhook,
        check_accounts,
        check_keys,
        check_kiosks,
        check_links,
    ):
        check(site, old, admin)
    assert site.enroll("Someone New") > max(old.ids.values())
    assert site.health()["failed_jobs"] == 0
    assert "Traceback" not in site.console


def without_additions(new, old):
    """Replies may gain keys, and exports columns."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_additions(value, old[key]) for key, value in new.items() if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [without_additions(*pair) for pair in zip(new, old, strict=True)]
    return new


def check_pages(site, old, admin):
    person = {name: f"/people/{pk}" for name, pk in old.ids.items()}
    words = {
        "/settings": ["Harbour School", '"Asia/Tokyo" selected'],
        "/settings/privacy": ["harbour&#x27;s terms", *(f'value="{days}"' for days in (17, 171, 31, 371))],
        "/settings/attendance": ['value="3"', 'value="13"'],
        "/settings/webhooks": [old.receiver.url],
        "/settings/keys": ["Payroll"],
        "/settings/audit?action=changed_key": ["revoked key Revoked"],
        "/settings/audit?action=changed_account": ["set up the site"],
        "/kiosks": ["Old Door", "Front Door", "Gym"],
        "/timesheets/closed-dates": ["Founding day"],
        f"/timesheets/entries?{DATES}": ["Left sooner", "Wrong person"],
        "/history": ["By Link"],
        f"{person['By Link']}/excused-days": ["Dentist", "<bdi>Excused</bdi>"],
        "/leave/kinds": ["Holiday", "Sick"],
        person["By Link"]: ["harbour&#x27;s terms", "3 of 11 poses"],
        person["Held"]: ["Zoë Núñez"],
        old.links["import"]: ["On The Roster"],
    }
    for path, expected in words.items():
        page = admin.open(path).text
        assert [each for each in expected if each not in page] == [], path
    assert {row["Leave"] for row in exported(admin, "/timesheets/totals/export")} == {""}  # only excused
    assert admin.open("/logo.png").content.startswith(b"\x89PNG")
    export = ZipFile(io.BytesIO(admin.open(f"{person['By Link']}/export").content))
    assert sum(name.endswith(".jpg") for name in export.namelist()) >= 3


def check_faces(site, old, admin):
    names = ["Zoë Núñez", "By Link", None, None, None, "Waiting Upload", "Waiting Link"]
    assert [site.names_in(head_pose(face, 2))[0] for face in range(1, 8)] == names
    listed = {person["name"]: person["id"] for person in site.api("GET", "people").json()["results"]}
    assert listed == {name: pk for name, pk in old.ids.items() if name != "Erased"}
    for name in ("Waiting Upload", "Waiting Link"):
        captures = site.api("GET", f"people/{old.ids[name]}").json()["captures"]
        assert [capture["status"] for capture in captures] == ["accepted"] * 3
    site.api("PATCH", f"people/{old.ids['Deactivated']}", json={"active": True})
    site.wait_until_idle()
    assert site.names_in(head_pose(4, 2)) == ["Deactivated"]


def check_webhook(site, old, admin):
    [(_, headers, body)] = wait_for(
        lambda: [message for message in old.receiver.received if b"Invited" in message[2]],
        what="the delivery that was waiting",
    )
    assert Webhook(old.webhook_secret).verify(body, headers)["type"] == "person.checked_in"


def check_accounts(site, old, admin):
    pages = ("/people", "/people/add", "/settings/accounts")
    for allowed, name in enumerate(("viewer", "operator", "admin"), 1):
        assert (visitor := Visitor(site)).log_in(name)
        assert [visitor.get(site.url + page).ok for page in pages] == [n < allowed for n in range(3)]


def answer(site, secret, method, path, **options):
    return site.api(method, path, headers={"Authorization": f"Bearer {secret}"}, **options)


def check_keys(site, old, admin):
    assert answer(site, old.keys["Payroll"], "GET", f"check-ins?from={WEEK[0]}").status_code == 200
    assert answer(site, old.keys["Payroll"], "GET", "people").status_code == 403
    assert answer(site, old.keys["Revoked"], "GET", "check-ins").status_code == 401


def check_kiosks(site, old, admin):
    assert answer(site, old.kiosks["Old Door"], "POST", "kiosk/heartbeat").status_code == 401
    kiosk = answer(site, old.kiosks["Front Door"], "POST", "kiosk/heartbeat").json()
    assert (kiosk["name"], kiosk["mode"]) == ("Front Door", "in")
    entry = answer(site, old.kiosks["Front Door"], "POST", "kiosk/pin", json=old.pin).json()
    assert entry["person"]["name"] == "Withdrawn"
    assert Visitor(site).submit("/kiosk/pair", {"code": old.links["pairing"]}).url == f"{site.url}/kiosk"


def check_links(site, old, admin):
    assert "Invited" in Visitor(site).open(old.links["enrollment"]).text
    assert Visitor(site).get(site.url + old.links["viewer"]).status_code == 404, "it was used"
    Visitor(site).set_password(old.links["invited"])
    assert Visitor(site).log_in("invited")
    Visitor(site).submit(old.links["withdrawal"])
    assert site.names_in(head_pose(2, 2)) == [None]
