import io
import json
import os
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.utils import timezone
from playwright.sync_api import expect

from core.api.models import ApiKey
from core.backup import archive
from core.jobs.runner import run_next
from core.models import Job, Site
from enrollment import erasure
from recognition import signals
from recognition.models import Recognition, Video, VideoPiece
from recognition.videos import reading, tasks, uploads
from tests.browser import assert_accessible
from tests.doors.conftest import bearer
from tests.faces import COLLINS, HOPPER
from tests.groups import group_of, limited_account, limited_key
from tests.videos import scene, visitors, write_video


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "Grace Hopper [at home].mkv"
    return visitors(path, (HOPPER, 2), (COLLINS, 2), (None, 1), (HOPPER, 1))


@pytest.fixture
def grace(enroll):
    return enroll("Grace Hopper", HOPPER)


def send(client, clip, data=None):
    return client.post("/api/v1/videos", {"video": SimpleUploadedFile(clip.name, data or clip.read_bytes())})


def work():
    while run_next():
        pass


def told(visits):
    """The times are those of the fifth of a second from which a frame was taken."""
    return [
        (
            visit["person"] and visit["person"]["name"],
            *(int(visit[key] * 5 + 0.01) / 5 for key in ("start", "end")),
        )
        for visit in visits
    ]


VISITS = [("Grace Hopper", 0, 1.8), (None, 2, 3.8), ("Grace Hopper", 5, 5.8)]


def test_the_command_prints_who_appeared_and_when(grace, clip, capsys):
    call_command("identify", clip, "--json")
    printed = capsys.readouterr()
    [item] = json.loads(printed.out)

    assert (set(item), item["image"], told(item["visits"])) == ({"image", "visits"}, str(clip), VISITS)
    assert item["visits"][0]["person"]["id"] == grace.pk
    assert item["visits"][0]["distance"] < item["visits"][1]["distance"]
    assert "100%" in printed.err
    assert set(Recognition.objects.values_list("stream", "source")) == {(clip.name, "command")}
    assert not Recognition.objects.filter(person=None, crop__isnull=False).exists()

    call_command("identify", clip)
    assert f"{clip}: 0:05 to 0:06 Grace Hopper (distance" in capsys.readouterr().out


def test_the_command_keeps_what_it_found_in_a_video_that_is_cut_off(grace, clip, tmp_path):
    data = clip.read_bytes()
    (cut := tmp_path / "cut.mkv").write_bytes(data[: len(data) * 3 // 4])

    with pytest.raises(CommandError, match="damaged or cut off"):
        call_command("identify", cut, "--json", stdout=(out := io.StringIO()))

    [item] = json.loads(out.getvalue())
    assert (item["code"], told(item["visits"])[0]) == ("damaged_video", VISITS[0])


def test_the_command_says_why_a_face_could_not_be_used(grace, tmp_path, capsys):
    dark = write_video(tmp_path / "dark.mp4", [scene(HOPPER) // 10] * 15)

    call_command("identify", dark, "--json")
    [visit] = json.loads(capsys.readouterr().out)[0]["visits"]
    assert (visit["person"], visit["reason"]) == (None, "The face is too dark.")

    call_command("identify", dark)
    assert "0:00 to 0:01 The face is too dark." in capsys.readouterr().out


def test_the_command_does_not_follow_a_pipe(db, clip):
    outlet, inlet = os.pipe()
    with os.fdopen(outlet, "rb"), os.fdopen(inlet, "wb", buffering=0) as endless:
        endless.write(clip.read_bytes()[:1000])
        with pytest.raises(CommandError, match="has no end"):
            call_command("identify", f"/dev/fd/{outlet}", stdout=io.StringIO())


def test_a_job_reads_an_upload_and_deletes_it(api, grace, clip, monkeypatch):
    monkeypatch.setattr(uploads, "PIECE_BYTES", 1000)
    reply = send(api, clip)
    assert (reply.status_code, reply.json()["state"], reply.json()["duration"]) == (202, "waiting", 6)
    Recognition.objects.create(threshold=0, video_id=reply.json()["id"])  # left by an interrupted try

    work()

    video = api.get(reply["Location"]).json()
    assert (video["state"], video["problem"], told(video["visits"])) == ("done", None, VISITS)
    assert not VideoPiece.objects.exists()
    assert (
        bearer(ApiKey.issue(name="tests", scopes=["identify"])[1]).get(reply["Location"]).status_code == 404
    )


def test_a_limited_key_is_told_only_of_its_own_people(grace, enroll, clip):
    key = limited_key(group_of("Class", enroll("Eileen Collins", COLLINS)))
    reply = send(key, clip)
    work()

    assert told(key.get(reply["Location"]).json()["visits"]) == [("Eileen Collins", 2, 3.8)]


def test_a_file_s_name_is_hidden_from_limited_callers(api, operator, enroll, clip):
    group = group_of("Class", enroll("Eileen Collins", COLLINS))
    send(api, clip)
    work()

    assert "Hopper" in api.get("/api/v1/history").text and "Hopper" in operator.get("/history").text
    for reply in (limited_key(group).get("/api/v1/history"), limited_account(group).get("/history")):
        assert "Collins" in reply.text and "Hopper" not in reply.text


def test_a_video_sent_as_an_image_is_pointed_to_its_call(api, clip):
    reply = api.post("/api/v1/identify", {"image": SimpleUploadedFile("a.mkv", clip.read_bytes())}).json()

    assert reply == {"code": "not_an_image", "detail": "This is a video. Send it to /api/v1/videos."}


def test_bad_files_are_refused_or_fail_and_none_is_kept(api, clip):
    data = clip.read_bytes()
    refused = [send(api, clip, bad).json()["code"] for bad in (HOPPER.read_bytes(), data[:300])]
    assert (refused, Video.objects.count()) == (["not_a_video", "damaged_video"], 0)
    assert api.post("/api/v1/videos").json()["code"] == "video_required"

    reply = send(api, clip, data[: len(data) * 3 // 4])
    work()

    video = api.get(reply["Location"]).json()
    assert (video["state"], video["reason"]) == ("failed", "The video is damaged or cut off.")
    assert not VideoPiece.objects.exists()


def test_only_so_many_wait_and_a_removed_one_is_not_read(api, clip, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_PENDING", 1)
    first = send(api, clip)
    assert send(api, clip).status_code == 429

    assert api.delete(first["Location"]).status_code == 204
    work()

    assert not any(model.objects.exists() for model in (Video, VideoPiece, Recognition, Job))


def test_an_upload_whose_job_was_lost_is_removed_in_time(api, clip):
    send(api, clip)
    Video.objects.update(created_at=timezone.now() - timedelta(days=2))

    tasks.remove_old_videos()

    assert not VideoPiece.objects.exists()


@pytest.mark.long
@pytest.mark.django_db(transaction=True)
def test_a_waiting_upload_is_in_no_backup(api, clip, tmp_path):
    Site.change(name="A site")
    reply = send(api, clip)

    with zipfile.ZipFile(archive.pack(tmp_path, "")) as backup:
        stored = backup.read(archive.MEMBER)

    data = clip.read_bytes()
    assert clip.name.encode() in stored
    assert not any(data[start : start + 64] in stored for start in range(2000, len(data) - 1000, 500))
    VideoPiece.objects.all().delete()  # as in the restored site
    work()
    assert "Send it again" in api.get(reply["Location"]).json()["reason"]


def test_erasure_takes_a_name_out_of_the_file_s_name(api, grace, clip):
    send(api, clip)
    work()

    erasure.erase(grace, "a test")

    assert (Recognition.objects.get().stream, Video.objects.get().name) == ("", "")


def test_someone_erased_while_a_video_is_read_leaves_no_name(api, grace, clip, monkeypatch):
    monkeypatch.setattr(reading, "REPORT_SECONDS", 0)
    send(api, clip)

    def erase_once(**kwargs):
        signals.recorded.disconnect(erase_once)
        erasure.erase(grace, "a test")

    signals.recorded.connect(erase_once)
    work()

    assert set(Recognition.objects.values_list("person", "stream")) == {(None, "")}


@pytest.mark.long
def test_the_page_shows_a_timeline(site, open_browser, clip):
    site.enroll("Grace Hopper", HOPPER)
    page = open_browser()
    site.set_up(page)
    page.goto(f"{site.url}/recognise")

    page.locator("#video-file").set_input_files(HOPPER)
    expect(page.get_by_role("alert")).to_contain_text("not a video")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a video").click()
    chooser.value.set_files(clip)

    expect(page.get_by_text("1 person was recognised.")).to_be_visible()
    expect(page.locator(".timeline a")).to_have_text(["Grace Hopper", "Unknown", "Grace Hopper"])
    expect(page.locator(".timeline li").last).to_contain_text("0:05–0:06")
    assert_accessible(page)

    page.get_by_role("link", name="Choose another").click()
    page.get_by_role("link", name=clip.name).click()
    expect(page.locator(".timeline li")).to_have_count(3)
