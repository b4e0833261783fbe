from datetime import timedelta

import pytest
from django.db.models import F

from core.jobs import runner
from core.jobs.queue import NotYet, Priority
from core.jobs.runner import run_pending
from core.methods import chosen_method
from core.models import Job, Site
from core.web.errors import Unavailable
from enrollment import captures, erasure
from enrollment.models import Consent, Feature
from enrollment.people import changes
from enrollment.people.models import Person
from recognition import gallery, tasks
from recognition.models import GalleryChange, GalleryState, StoredGallery
from recognition.tasks import request_retraining, switch_method
from recognition.training import Retraining
from tests.enrollment.operators import accept_strays
from tests.faces import COLLINS, HOPPER
from tests.identify import names_in
from vision.methods import METHOD_NAMES
from vision.thresholds import default_threshold


def submit(name, *photos):
    person = Person.objects.create(name=name)
    changes.record_consent(person, Consent.Route.API, "in a test")
    for photo in photos:
        captures.submit(person, [captures.Upload.of(photo.read_bytes())])
    return person


def start_retraining():
    return Retraining(chosen_method(), GalleryState.load(), list(GalleryChange.objects.all()))


def test_an_empty_site_knows_nobody(db):
    assert names_in(HOPPER) == [None]


def test_a_burst_of_captures_causes_one_retraining(db):
    submit("Grace Hopper", HOPPER, HOPPER, HOPPER)
    submit("Eileen Collins", COLLINS, COLLINS)

    versions = set()
    while Job.objects.exists():
        runner.run_next()
        versions.add(GalleryState.load().version)

    assert len(versions - {""}) == 1
    assert names_in(HOPPER) + names_in(COLLINS) == ["Grace Hopper", "Eileen Collins"]


def test_of_two_who_arrive_together_with_one_face_the_later_is_held(db):
    submit("First", HOPPER)
    submit("Second", HOPPER)

    run_pending()

    assert [person.status for person in Person.objects.all()] == ["enrolled", "held"]


def test_enrolling_again_with_anothers_face_keeps_the_old_one(enroll):
    enroll("Grace Hopper", HOPPER)

    held = accept_strays(enroll(enroll("Eileen Collins", COLLINS), HOPPER), replace=True)

    assert held.status == "held"
    assert names_in(HOPPER) + names_in(COLLINS) == ["Grace Hopper", "Eileen Collins"]


@pytest.mark.parametrize(("first_yaw", "minutes", "stays_live"), [(75, 11, 0), (0, 9, 0), (0, 11, 1)])
def test_a_photo_that_matched_nobody_is_held_with_those_that_follow(enroll, first_yaw, minutes, stays_live):
    first, second = enroll("First", HOPPER), enroll("Second")
    second.distinct_from.add(first)  # so that their first photo matches nobody, as a full profile may
    assert enroll(second, HOPPER).status == "enrolled"
    second.distinct_from.clear()
    second.captures.update(yaw=first_yaw)
    second.batches.update(created_at=F("created_at") - timedelta(minutes=minutes))

    enroll(second, HOPPER)

    assert (second.status, second.captures.filter(state="live").count()) == ("held", stays_live)
    assert names_in(HOPPER) == [None if stays_live else "First"]


@pytest.mark.parametrize("own_yaw", [0, 75])
def test_a_different_face_of_their_own_is_not_held_with_someone_else_s(enroll, own_yaw):
    enroll("First", HOPPER)
    second = enroll("Second", COLLINS)
    second.captures.update(yaw=own_yaw)

    assert accept_strays(enroll(second, HOPPER)).status == "held"

    assert names_in(HOPPER) + names_in(COLLINS) == ["First", "Second"]


@pytest.mark.parametrize("method", sorted(set(METHOD_NAMES) - {"sface", "fisherfaces"}))
def test_a_switch_retrains_from_the_crops_while_the_old_gallery_serves(enroll, administrator, method):
    enroll("Grace Hopper", HOPPER)
    enroll("Eileen Collins", COLLINS)
    GalleryState.change(custom_threshold=0.4)

    administrator.post("/settings/method", {"method": method})
    assert gallery.live_matcher().method.name == "sface"
    assert names_in(HOPPER) == ["Grace Hopper"]
    assert "Until it is ready, sface answers" in administrator.get("/settings/method").text
    run_pending()

    matcher = gallery.live_matcher()
    assert (matcher.method.name, len(matcher.gallery.people)) == (method, 2)
    assert matcher.threshold == default_threshold(method, 2)
    nearest = administrator.post("/recognise", {"image": HOPPER.open("rb")}).json()["faces"][0]["candidates"][
        0
    ]
    assert nearest["name"] == "Grace Hopper"


def test_enrollment_and_erasure_do_not_wait_for_a_switch(enroll, monkeypatch):
    monkeypatch.setattr(tasks, "EXTRACTION_SLICE_SECONDS", 0)
    leaving = enroll("Grace Hopper", HOPPER)
    enroll(leaving, HOPPER)
    switch_method("lbph")
    runner.run_next()

    submit("Eileen Collins", COLLINS)
    while runner.run_next(lowest=Priority.NORMAL):
        pass
    assert (GalleryState.load().method, names_in(COLLINS)) == ("sface", ["Eileen Collins"])

    erasure.erase(leaving, "test")
    while runner.run_next(lowest=Priority.NORMAL):
        pass
    assert len(gallery.live_matcher().gallery.people) == 1

    run_pending()
    assert (GalleryState.load().method, names_in(COLLINS)) == ("lbph", ["Eileen Collins"])


def test_a_switch_is_the_way_out_when_the_model_files_are_lost(enroll, settings, tmp_path):
    enroll("Grace Hopper", HOPPER)
    settings.MODELS_DIR = tmp_path

    switch_method("lbph")
    request_retraining()
    run_pending()

    assert not Job.objects.exists()
    assert names_in(HOPPER) == ["Grace Hopper"]


def test_a_method_that_cannot_be_trained_leaves_the_old_one_live(enroll, administrator):
    enroll("Grace Hopper", HOPPER)
    enroll("Eileen Collins", COLLINS)

    switch_method("fisherfaces")
    run_pending()

    assert Site.load().method == GalleryState.load().method == "sface"
    assert "The chosen method cannot be trained" in administrator.get("/people").text
    assert "fisherfaces cannot be trained" in administrator.get("/settings/method").text


def test_of_two_retrainings_at_once_only_one_publishes(enroll):
    request_retraining(enroll("Grace Hopper", HOPPER).pk)
    first, second = start_retraining(), start_retraining()

    first.run()
    with pytest.raises(NotYet):
        second.run()

    assert StoredGallery.objects.get().version == GalleryState.load().version


def test_a_retraining_that_was_running_cannot_bring_an_erased_person_back(enroll):
    person = enroll("Grace Hopper", HOPPER)
    request_retraining()
    running = start_retraining()

    erasure.erase(person, "test")
    running.run()
    assert gallery.live_matcher().hidden == set(gallery.live_matcher().gallery.people)
    run_pending()

    assert len(gallery.live_matcher().gallery.people) == 0


def test_a_corrupt_gallery_and_features_are_rebuilt_from_the_crops(enroll, monkeypatch):
    enroll("Grace Hopper", HOPPER)
    StoredGallery.objects.update(packed=b"rot")
    Feature.objects.update(sample=b"rot")
    monkeypatch.setattr(gallery, "_loaded", None)

    with pytest.raises(Unavailable):
        names_in(HOPPER)
    run_pending()

    assert names_in(HOPPER) == ["Grace Hopper"]


@pytest.mark.parametrize(
    "looser", [{"strictness": "lenient"}, {"custom_threshold": 0.9}, {"custom_threshold": -1}]
)
def test_the_kiosk_never_runs_looser_than_balanced(enroll, looser):
    enroll("Grace Hopper", HOPPER)

    GalleryState.change(**looser)

    assert gallery.live_matcher().threshold != default_threshold("sface", 1)
    assert gallery.live_matcher(for_kiosk=True).threshold == default_threshold("sface", 1)


@pytest.mark.parametrize("remove", [erasure.erase, erasure.withdraw])
def test_a_face_goes_live_when_its_match_is_removed_during_the_retraining(enroll, remove):
    first = enroll("First", HOPPER)
    submit("Second", HOPPER)
    while not GalleryChange.objects.exists():
        runner.run_next()
    running = start_retraining()

    remove(first, "test")
    running.run()
    run_pending()

    assert names_in(HOPPER) == ["Second"]


def test_a_switch_is_not_lost_when_the_one_before_it_is_abandoned(enroll):
    enroll("Grace Hopper", HOPPER)
    switch_method("fisherfaces")
    runner.run_next()
    running = start_retraining()

    switch_method("lbph")
    with pytest.raises(NotYet):
        running.run()
    run_pending()

    assert GalleryState.load().method == "lbph"


def test_the_method_page_names_those_whom_the_live_method_cannot_see(enroll, administrator):
    enroll("Grace Hopper", HOPPER)
    unseen = enroll("Eileen Collins", COLLINS)
    Feature.objects.create(capture=unseen.captures.get(), method="lbph", sample=None)

    switch_method("lbph")
    run_pending()

    page = administrator.get("/settings/method").text
    assert "Eileen Collins" in page
    assert "Grace Hopper" not in page


def test_one_corrupt_crop_does_not_stop_everyones_retraining(enroll, monkeypatch):
    monkeypatch.setattr(runner, "FIRST_RETRY_SECONDS", 0)
    enroll("Grace Hopper", HOPPER)
    enroll("Eileen Collins", COLLINS).captures.update(crop=b"rot")

    switch_method("lbph")
    run_pending()

    assert GalleryState.load().method == "lbph"
