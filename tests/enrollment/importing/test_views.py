import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from core.accounts.models import AuditEntry
from core.accounts.permissions import Role
from core.jobs.queue import Priority
from core.jobs.runner import run_next, run_pending
from core.models import Job
from enrollment import erasure
from enrollment.importing import tasks, writing
from enrollment.importing.models import Import
from enrollment.models import Capture
from enrollment.people.models import Person
from tests.enrollment.api.test_captures import BLANK
from tests.enrollment.importing.sources import leftovers, zipped
from tests.faces import COLLINS, HOPPER

CONFIRM = {"confirm": "", "consent": "on paper"}
ROSTER = b"Name,Reference\nGrace Hopper,1\nEileen Collins,\n"


@pytest.fixture
def upload(operator):
    return lambda name, data: operator.post("/people/import", {"file": SimpleUploadedFile(name, data)})


def test_a_zip_is_previewed_then_imported_then_forgotten(operator, upload):
    page = upload("a.zip", zipped({"Grace Hopper.jpg": HOPPER, "Blank.jpg": BLANK, "Text.jpg": b"a"})).url
    assert "<progress" in operator.get(page).text
    run_pending()
    preview = operator.get(page)
    assert preview.context["totals"] == {"added": 2, "changed": 0, "unchanged": 0, "photos": 2, "skipped": 1}
    operator.post(page, CONFIRM | {"consent": " "})
    run_pending()
    assert not Person.objects.exists()

    operator.post(page, CONFIRM)
    assert "<progress" in operator.get(page).text
    assert set(Job.objects.values_list("priority", flat=True)) == {Priority.BULK}
    run_pending()
    report = operator.get(page).text
    assert "No face was found" in report and "not an image" in report
    assert Person.objects.with_status("enrolled").get().name == "Grace Hopper"
    assert "Hopper" not in str(leftovers()) and not any("file" in row for row in leftovers())
    operator.post(page, {"close": ""})
    assert not leftovers()


def test_one_roster_confirmed_twice_at_once_adds_each_person_once(operator, upload, monkeypatch):
    monkeypatch.setattr(writing, "WORK_AT_ONCE", 1)
    first, second = (upload("a.csv", ROSTER).url for _ in range(2))
    for page in (second, first, first):
        operator.post(page, CONFIRM)
        run_next()
    run_pending()
    assert Person.objects.count() == 2
    assert operator.get(first).context["totals"]["unchanged"] == 2


def test_a_reference_that_is_taken_after_the_plan_is_skipped(operator, upload):
    operator.post(page := upload("a.csv", ROSTER).url, CONFIRM)
    run_next()
    Person.objects.create(name="Ada", reference="1")
    run_pending()
    assert "different name has this reference" in operator.get(page).text


def test_an_erased_person_leaves_open_imports_and_does_not_come_back(operator, upload):
    person = Person.objects.create(name="Grace Hopper", reference="1")
    photos = {
        "1.jpg": HOPPER,
        "grace hopper/a.jpg": HOPPER,
        "x/Grace Hopper/a.jpg": HOPPER,
        "Ada.png": COLLINS,
    }
    pages = [upload("a.csv", ROSTER).url, upload("a.zip", zipped(photos)).url]
    erasure.erase(person, "tests")
    assert "hopper" not in str(leftovers()).lower()
    assert sum("file" in row for row in leftovers()) == 1
    run_pending()
    for page in pages:
        operator.post(page, {"add": "all"})
        operator.post(page, CONFIRM)
    run_pending()
    assert [person.name for person in Person.objects.all()] == ["Ada", "Eileen Collins"]


@pytest.mark.parametrize("done", [False, True], ids=["preview", "report"])
def test_an_erased_name_leaves_however_the_files_spell_it(operator, upload, done):
    person = Person.objects.create(name="Siobhán O'Neil")
    spelled = ["Siobhán_O'Neil", "Siobhán O’Neil", "Siobhan O´Neil 2", "O`NEIL-Siobhán", "SiobhánONeil"]
    photo = b"no image" if done else BLANK  # one that is imported would make a person of that name
    files = {f"{folder}{name}.jpg": photo for name in spelled for folder in ("", "Ada/", "Ada/old/")}
    files |= {"Siobhán_O'Neil cv.txt": b"a", "Ada/1.png": COLLINS, "Siobhán O'Neill.jpg": HOPPER}
    page = upload("a.zip", zipped(files)).url
    run_pending()
    if done:
        operator.post(page, CONFIRM)
        run_pending()

    erasure.erase(person, "tests")

    left = str([leftovers(), list(Capture.objects.values("file_name"))]) + operator.get(page).text
    assert not re.search("neil(?!l)", left, re.IGNORECASE)
    operator.post(page, CONFIRM)
    run_pending()
    assert [person.name for person in Person.objects.recognisable()] == ["Ada", "Siobhán O'Neill"]


def test_each_person_whom_an_import_adds_is_in_the_audit(operator, upload):
    operator.post(upload("a.csv", ROSTER).url, CONFIRM)
    run_pending()

    added = AuditEntry.objects.filter(action="added_person").values_list("actor", "person_id")
    assert sorted(added) == sorted(("operator", person.pk) for person in Person.objects.all())
    assert len(added) == 2


def test_an_abandoned_import_is_removed_but_a_confirmed_one_waits_for_its_worker(operator, upload):
    upload("a.zip", zipped({"Ada.png": COLLINS}))
    operator.post(upload("a.csv", ROSTER).url, CONFIRM)
    Import.objects.update(touched_at=timezone.now() - tasks.LIFETIME - timedelta(seconds=1))
    tasks.remove_abandoned()
    assert "Ada" not in str(leftovers())
    run_pending()
    assert Person.objects.count() == 2


def test_an_unreadable_file_gets_its_message_and_viewers_get_nothing(upload, logged_in):
    assert "nobody below it" in upload("a.csv", b"Name,ID").text
    assert logged_in(Role.VIEWER).get(upload("a.csv", ROSTER).url).status_code == 403
