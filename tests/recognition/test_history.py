from datetime import UTC, date, datetime, timedelta

from core.jobs.runner import run_pending
from recognition.models import GalleryState, Recognition
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared
from tests.identify import names_in
from vision.faces import POSES


def show(client, photo, **fields):
    return client.post("/recognise", {"image": photo.open("rb"), **fields}).json()


def listed(client, **query):
    return [entry.result for entry in client.get("/history", query).context["page"].rows]


def test_the_filters(operator, enroll):
    person = enroll("Grace Hopper", HOPPER)
    show(operator, HOPPER)
    names_in(COLLINS)
    today = date(2030, 1, 15)
    for minute, entry in enumerate(Recognition.objects.order_by("id")):
        Recognition.objects.filter(pk=entry.pk).update(at=datetime(2030, 1, 15, 12, minute, tzinfo=UTC))

    assert listed(operator) == listed(operator, since=today, until=today) == ["unknown", "recognised"]
    assert listed(operator, person=person.pk) == listed(operator, q="HOPP") == ["recognised"]
    assert listed(operator, source="api") == listed(operator, result="unknown") == ["unknown"]
    assert listed(operator, until=today - timedelta(days=1)) == listed(operator, until="9999-12-31") == []


def test_the_history_is_paged(operator):
    Recognition.objects.bulk_create(Recognition(result="unknown", threshold=0.5) for _ in range(60))

    assert [len(listed(operator, page=page)) for page in (1, 2, 3, "x")] == [50, 10, 0, 50]


def test_marking_a_result_wrong_leaves_the_gallery_alone(operator, enroll):
    enroll("Grace Hopper", HOPPER)
    names_in(HOPPER)
    version = GalleryState.load().version

    operator.post(f"/history/{Recognition.objects.get().pk}", {"wrong": ""})
    run_pending()

    assert listed(operator, result="wrong") == ["recognised"]
    assert GalleryState.load().version == version


def test_a_missed_face_can_be_added_only_where_it_was_kept(operator, enroll):
    person = enroll("Grace Hopper", HOPPER)
    GalleryState.change(custom_threshold=-0.5)
    names_in(HOPPER)
    GalleryState.change(keep_unknown_faces=True)
    names_in(HOPPER)
    dropped, kept = Recognition.objects.order_by("id")

    assert dropped.crop is None
    assert "Send them a new enrollment link" in operator.get(f"/history/{dropped.pk}?q=grace").text
    assert operator.post(f"/history/{dropped.pk}/add", {"person": person.pk}).status_code == 404
    operator.post(f"/history/{kept.pk}/add", {"person": person.pk})
    run_pending()

    assert person.captures.filter(state="live").count() == 2


def miss(photo):
    GalleryState.change(keep_unknown_faces=True)
    assert names_in(photo) == [None]
    return Recognition.objects.latest("id")


@needs_shared
def test_a_face_that_was_really_missed_is_recognised_once_added(operator, enroll):
    person = enroll("One", *(head_pose(4, 1, pan) for pan in POSES))
    hard = head_pose(4, 2, pan=-75, tilt=60)

    operator.post(f"/history/{miss(hard).pk}/add", {"person": person.pk})
    run_pending()

    assert names_in(hard) == ["One"]


def test_a_strangers_face_cannot_be_added_by_a_slip(operator, enroll):
    person, entry = enroll("Grace Hopper", HOPPER), miss(COLLINS)

    page = operator.post(f"/history/{entry.pk}/add", {"person": person.pk}, follow=True)

    assert "too unlike" in page.text
    assert person.captures.count() == 1
    assert Recognition.objects.get(pk=entry.pk).crop
