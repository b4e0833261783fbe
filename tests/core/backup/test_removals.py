"""A restore does not undo an erasure, a withdrawal or a revocation."""

import re
import shutil

import pytest
from django.db import transaction

from core.accounts import changes as accounts
from core.accounts.models import Account
from core.accounts.permissions import Role
from core.api.models import ApiKey
from core.backup import removals
from core.backup.models import BackupSettings, Removal
from core.jobs.runner import run_pending
from core.models import Site
from core.signals import starting
from devices.cameras.models import Camera
from devices.kiosks import pairing
from devices.kiosks.models import Kiosk
from enrollment import erasure
from enrollment.models import Consent
from enrollment.people import changes
from enrollment.people.models import Person
from integrations.webhooks.models import Webhook
from tests.faces import COLLINS, HOPPER
from tests.privacy.traces import NAME, WORDS, search
from tests.running import create_database, wait_for
from tests.visitor import Visitor


def undone(*acts):
    """The record's lines after these acts, and the database as it was before them."""
    Site.load()  # some lines are made with its key, which must outlast the rollback
    with transaction.atomic():
        for act in acts:
            act()
        lines = list(Removal.objects.values_list("line", flat=True))
        transaction.set_rollback(True)
    return lines


def repeat(lines):
    removals.owe(lines, "default")
    return removals.repeat_owed()


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def test_someone_else_with_the_same_id_is_not_hit(db):
    person, account = Person.objects.create(name="Sam"), accounts.add("sam", Role.VIEWER, "a test")
    consent = changes.record_consent(person, Consent.Route.API)
    key, kiosk = ApiKey.issue(name="Payroll")[0], Kiosk.issue(name="Door")[0]
    lines = undone(
        lambda: erasure.withdraw(person, "a test"),
        lambda: erasure.erase(fresh(person), "a test"),
        lambda: accounts.remove(fresh(account), "a test"),
        lambda: fresh(key).delete(),
        lambda: pairing.revoke(kiosk, "a test"),
    )
    for row in (person, account, key, kiosk):
        fresh(row).delete()
    Removal.objects.all().delete()
    Person.objects.create(pk=person.pk, name="Sam").consents.create(pk=consent.pk)
    Account.objects.create(pk=account.pk, username="sam", role=Role.VIEWER)
    ApiKey.issue(pk=key.pk, name="Payroll")
    Kiosk.issue(pk=kiosk.pk, name="Door")

    assert len(lines) == 5
    assert not repeat(lines)


def test_a_used_password_link_and_a_deleted_webhook_or_camera_stay_gone(db):
    account = accounts.add("sam", Role.VIEWER, "a test")
    accounts.password_path(account, "a test")
    hooks = [Webhook.objects.create(url=f"http://127.0.0.1/{name}") for name in ("gone", "kept")]
    cameras = [Camera.objects.create(name=name, address="rtsp://a:s3cret@127.0.0.1/") for name in "ab"]
    lines = undone(
        lambda: accounts.save_password(account),
        lambda: fresh(hooks[0]).delete(),
        lambda: fresh(cameras[0]).delete(),
    )

    assert repeat(lines).total() == 3

    assert not account.password_links.exists()
    assert (Webhook.objects.get(), Camera.objects.get()) == (hooks[1], cameras[1])
    assert "s3cret" not in "".join(lines)


def test_someone_who_consented_again_before_the_backup_keeps_their_face(enroll):
    person = enroll(NAME, HOPPER)
    erasure.withdraw(person, "a test")
    changes.record_consent(person, Consent.Route.API)
    enroll(person, HOPPER)
    lines = undone()
    Removal.objects.all().delete()

    assert lines and not repeat(lines)
    assert person.captures.exists()
    assert repeat(undone(lambda: erasure.withdraw(person, "a test"))) == {"Faces withdrawn again": 1}


@pytest.mark.parametrize("remove", [erasure.erase, erasure.withdraw, None])
def test_a_removal_reaches_both_records_of_someone_who_was_merged(enroll, remove):
    older, newer, other = enroll(NAME, HOPPER), enroll("Again", HOPPER), enroll("Other", COLLINS)
    lines = undone(
        lambda: changes.merge(fresh(older), fresh(newer), "a test"),
        lambda: remove and remove(fresh(newer), "a test"),
    )

    repeat(lines)

    assert Person.objects.count() == (1 if remove is erasure.erase else 3)
    with_faces = set(Person.objects.filter(captures__isnull=False))
    assert with_faces == ({other} if remove else {older, newer, other})


def test_an_interrupted_restore_is_finished_before_the_site_answers(db):
    person = Person.objects.create(name=NAME)
    lines = undone(lambda: erasure.erase(person, "a test"))
    removals.owe([*lines, "person 1 20", "person x", "key \0", "new-kind 1", "key " + "1" * 500], "default")

    starting.send(None)

    assert not Person.objects.exists()


def test_the_record_reaches_the_nightly_folder_and_survives_a_cut_off_line(db, tmp_path):
    BackupSettings.change(folder=str(tmp_path))
    (file := tmp_path / removals.file_name()).write_text("person 7 2026-")

    erasure.erase(Person.objects.create(name=NAME), "a test")
    run_pending()

    assert removals.read(file) == {"person 7 2026-", Removal.objects.get().line}


@pytest.mark.long
@pytest.mark.parametrize("lost", ["sqlite", "postgresql"])
def test_a_site_is_lost_and_moves_to_the_other_database_without_what_was_removed(
    lost, new_site, postgres_server, tmp_path
):
    def site_on(postgresql):
        return new_site(FACESITE_DATABASE_URL=create_database(postgres_server.url) if postgresql else "")

    def status(site, secret, method, path):
        return site.api(method, path, headers={"Authorization": f"Bearer {secret}"}).status_code

    old, nightly = site_on(lost == "postgresql").start(), tmp_path / "nightly"
    admin = Visitor(old).set_up()
    erased, withdrawn = old.enroll(NAME, COLLINS), old.enroll("Grace Hopper", HOPPER)
    entry = {"person": withdrawn, "direction": "in", "at": "2026-03-02T09:00Z", "reason": "test"}
    old.api("POST", "check-ins", json=entry)
    page = admin.submit("/settings/accounts", {"username": "quillfeather", "role": 2})
    Visitor(old).set_password(re.search(r"/password/fs_[\w-]+", page.text)[0])
    key = old.command("create_api_key", "Payroll").stdout.strip()
    kiosks = [old.command("create_kiosk", name).stdout.strip() for name in ("Stolen", "Replaced", "Kept")]
    nightly.mkdir()
    admin.submit("/settings/backups", {"folder": nightly, "keep": 3})
    [backup] = wait_for(lambda: list(nightly.glob("*.zip")), what="the backup")
    old.api("DELETE", f"people/{erased}")
    old.api("DELETE", f"people/{withdrawn}/consent")
    admin.submit("/settings/accounts/2", {"remove": ""})
    admin.submit("/settings/keys/2/revoke")
    admin.submit("/kiosks/1/revoke")
    admin.submit("/kiosks/2/here")
    old.wait_until_idle()
    old.stop()
    [record] = nightly.glob("*.txt")
    assert removals.read(record) == removals.read(old.data_dir / record.name)
    assert not [word for word in WORDS if word in record.read_bytes()]

    new = site_on(lost == "sqlite")
    report = new.command("restore", backup).stdout

    assert "People erased again: 1" in report and "may have come back" not in report
    new.session = old.session
    new.start()
    assert [new.names_in(photo) for photo in (COLLINS, HOPPER)] == [[None], [None]]
    assert [person["id"] for person in new.api("GET", "people").json()["results"]] == [withdrawn]
    assert len(new.api("GET", "check-ins").json()["results"]) == 1
    assert status(new, key, "GET", "people") == 401
    assert [status(new, kiosk, "POST", "kiosk/heartbeat") for kiosk in kiosks] == [401, 401, 200]
    assert (Visitor(new).log_in("admin"), Visitor(new).log_in("quillfeather")) == (True, False)
    new.wait_until_idle()
    assert search(new.data_dir, WORDS - {b"quillfeather"}) == []  # the audit names the account

    before = record.read_bytes()
    new.api("DELETE", f"people/{withdrawn}")
    new.wait_until_idle()
    assert record.read_bytes() == before, "a copy keeps a record of its own"
    new.stop()
    if lost == "postgresql":
        return  # the rest does not depend on the database

    shutil.move(record, elsewhere := tmp_path / record.name)
    third = site_on(False)
    for _ in range(2):  # the record that the first restore began is no comfort
        report = third.command("restore", backup, "--replace").stdout
        assert "may have come back" in report and "from another copy" in report
    report = third.command("restore", backup, "--replace", "--record", elsewhere).stdout
    assert "People erased again: 1" in report and "may have come back" not in report
    assert "erased again: 1" in third.command("restore", backup, "--replace").stdout, "the data folder has it"
