import random
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from core.jobs.queue import pending_jobs
from core.jobs.runner import run_next, run_pending
from core.methods import get_method
from core.models import Job, Site
from core.storage import scratch
from enrollment import captures, erasure, tasks
from enrollment.models import Capture, Feature
from enrollment.people.models import Person
from privacy import scrubbing
from recognition import history, identification
from recognition.models import GalleryChange, GalleryState, Recognition, StoredGallery
from recognition.tasks import request_retraining
from recognition.training import Retraining, stored_gallery
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared
from tests.privacy.traces import NAME, REFERENCE, WORDS, on_sqlite, pieces, search
from vision.images import decode
from vision.methods import METHOD_NAMES

pytestmark = pytest.mark.django_db(transaction=True)


def identify(photo):
    origin = history.Origin(Recognition.Source.API)
    return identification.identify(photo.read_bytes(), origin)["faces"][0]


def stored_blobs():
    columns = [
        (Capture, "upload"),
        (Capture, "crop"),
        (Feature, "sample"),
        (Recognition, "crop"),
        (StoredGallery, "packed"),
    ]
    return {
        bytes(blob) for model, name in columns for blob in model.objects.values_list(name, flat=True) if blob
    }


def live_gallery():
    state = GalleryState.load()
    return stored_gallery(get_method(state.method), state.version)


def run_what_is_due():
    Job.objects.filter(priority__lt=Job.Priority.BACKGROUND).update(due_at=timezone.now())
    while run_next(Job.Priority.BULK):
        pass


@needs_shared
@pytest.mark.parametrize("method", METHOD_NAMES)
def test_nothing_of_an_erased_person_is_left(method, enroll, api):
    Site.change(method=method)
    photos = {person: [head_pose(person, 1, pan) for pan in (-15, 0, 15)] for person in (1, 5, 9)}
    enroll("One", *photos[1])
    enroll("Five", *photos[5])
    without_them, innocent = live_gallery(), stored_blobs()
    person = enroll(NAME, *photos[9])
    person.reference = REFERENCE
    person.save()
    assert identify(photos[9][1])["candidates"][0]["name"] == NAME
    traces = WORDS | pieces(stored_blobs() - innocent, but_not=innocent)
    on_disk = connection.vendor == "sqlite"
    assert not on_disk or len({piece for _, piece in search(settings.DATA_DIR, traces)}) > max(
        0.9 * len(traces), 30
    )

    assert api.delete(f"/api/v1/people/{person.pk}").status_code == 204
    assert NAME not in str(identify(photos[9][1]))
    run_pending()

    assert search(settings.DATA_DIR, traces) == []
    assert not Job.objects.exists()
    gallery = live_gallery()
    assert gallery.people.tolist() == without_them.people.tolist()
    for name, array in gallery.arrays.items():
        np.testing.assert_allclose(array, without_them.arrays[name], atol=1e-4, err_msg=name)


@on_sqlite
def test_copies_that_secure_delete_misses_go_too():
    """Rows that grow move between pages, and leave copies in the gaps."""
    shuffled = random.Random(1)
    people = Person.objects.bulk_create(
        Person(name=f"gone-{n}-" + "x" * shuffled.randrange(180)) for n in range(1500)
    )
    with transaction.atomic():
        for person in shuffled.sample(people, len(people)):
            Person.objects.filter(pk=person.pk).update(search_text="y" * shuffled.randrange(300))
        kept = {person.pk for person in shuffled.sample(people, 1000)}
        Person.objects.exclude(pk__in=kept).delete()
    names = {person.name.rstrip("x").encode() for person in people if person.pk not in kept}
    scrubbing.empty_log()
    assert search(settings.DATA_DIR, names)

    erasure.erase(Person.objects.first(), "a test")
    run_pending()

    assert search(settings.DATA_DIR, names) == []


@on_sqlite
def test_a_withdrawn_face_goes_once_the_last_reader_lets_go_of_the_log(enroll):
    enroll("Grace Hopper", HOPPER)
    innocent = stored_blobs()
    person = enroll(NAME, COLLINS)
    identify(COLLINS)
    traces = pieces(stored_blobs() - innocent, but_not=innocent)

    with closing(sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM enrollment_person").fetchone()
        erasure.withdraw(person, "a test")
        run_what_is_due()
        assert search(settings.DATA_DIR, traces)
        assert [job.task for job in pending_jobs()] == [scrubbing.scrub.name]
        reader.execute("COMMIT")
        run_what_is_due()

        assert not pending_jobs().exists()
        assert search(settings.DATA_DIR, traces) == []


@on_sqlite
def test_an_upload_leaves_the_disk_once_its_crop_is_cut(enroll):
    person = enroll("Grace Hopper", HOPPER)
    innocent, upload = stored_blobs(), captures.Upload.of(COLLINS.read_bytes())
    captures.submit(person, [upload])
    traces = pieces([upload.jpeg], but_not=innocent)
    run_pending()
    assert search(settings.DATA_DIR, traces)

    scrubbing.empty_log()

    assert search(settings.DATA_DIR, traces) == []


def test_a_frame_is_never_stored(enroll):
    enroll("Grace Hopper", HOPPER)
    before = stored_blobs()

    identify(COLLINS)
    assert stored_blobs() == before
    identify(HOPPER)

    [thumbnail] = stored_blobs() - before
    assert decode(thumbnail).width == 112
    assert search(settings.DATA_DIR, pieces([HOPPER.read_bytes(), COLLINS.read_bytes()], before)) == []


def test_a_retraining_that_was_running_cannot_bring_them_back(enroll):
    other, person = enroll("Grace Hopper", HOPPER), enroll(NAME, COLLINS)
    request_retraining()
    running = Retraining(get_method("sface"), GalleryState.load(), list(GalleryChange.objects.all()))

    erasure.erase(person, "a test")
    running.run()

    assert [candidate["id"] for candidate in identify(COLLINS)["candidates"]] == [other.pk]
    with pytest.raises(scrubbing.NotYet):
        scrubbing.scrub()
    run_pending()
    assert live_gallery().people.tolist() == [other.pk]


@pytest.mark.parametrize("remove", [erasure.erase, erasure.withdraw])
def test_work_on_a_photo_that_was_running_cannot_bring_them_back(enroll, monkeypatch, remove):
    def remove_after(module, name, person):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: (real(*args), remove(person, "a test"))[0])

    remove_after(identification.pipeline, "identify", enroll("At the camera", HOPPER))
    identify(HOPPER)
    person = enroll(NAME, COLLINS)
    remove_after(tasks, "enroll_photo", person)
    captures.submit(person, [captures.Upload.of(COLLINS.read_bytes())])
    run_pending()

    assert not (Capture.objects.exists() or Feature.objects.exists() or Recognition.objects.exists())
    assert not live_gallery().people.size


def test_the_scrub_fails_visibly_while_the_gallery_cannot_be_retrained(enroll):
    erasure.erase(enroll(NAME, COLLINS), "a test")
    Job.objects.exclude(task=scrubbing.scrub.name).update(failed=True)

    with pytest.raises(scrubbing.RetrainingFailed):
        scrubbing.scrub()


@on_sqlite
def test_blanking_beside_a_busy_writer_changes_no_row():
    chance, done, names = random.Random(2), threading.Event(), {}

    def churn():
        with closing(connection):
            while not done.is_set() or len(names) < 500:
                with transaction.atomic():
                    made = Person.objects.bulk_create(
                        Person(name="n" * chance.randrange(200), search_text="s" * chance.randrange(6000))
                        for _ in range(20)
                    )
                    names.update({person.pk: person.name for person in made})
                    for pk in chance.sample(sorted(names), 5):
                        names[pk] = "m" * chance.randrange(200)
                        Person.objects.filter(pk=pk).update(name=names[pk], search_text="")
                done.wait(0.01)

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(churn)
        try:
            for _ in range(3):
                scrubbing.request_scrub()
                run_pending()
        finally:
            done.set()
        writer.result()

    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert dict(Person.objects.values_list("pk", "name")) == names


def test_an_erasure_is_pending_while_a_backup_has_a_copy_in_the_data_folder():
    with scratch.scratch_folder():
        erasure.erase(Person.objects.create(name=NAME), "a test")
        run_what_is_due()
        assert [job.task for job in pending_jobs()] == [scrubbing.empty_log.name]
