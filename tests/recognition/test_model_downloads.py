import shutil
from itertools import islice

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from core import methods, model_store
from core.jobs.runner import run_next
from core.models import Site
from recognition.model_downloads import growing_waits
from recognition.models import GalleryState
from tests.faces import HOPPER, MODELS_DIR
from tests.hub import LFS_STUB
from tests.running import wait_for
from vision.model_files import SFACE, YUNET, ModelFilesError


@pytest.fixture
def without_files(db, settings, tmp_path):
    settings.MODELS_DIR, settings.DATA_DIR = None, tmp_path


def upload(client, *contents):
    files = [SimpleUploadedFile("download (1).onnx", data) for data in contents]
    page = client.post("/settings/model-files", {"files": files}, follow=True)
    while run_next():
        pass
    return page.text


def test_the_waits_double_up_to_an_hour():
    assert list(islice(growing_waits(), 12)) == [5, 10, 20, 40, 80, 160, 320, 640, 1280, 2560, 3600, 3600]


def test_the_first_start_does_not_wait_for_a_silent_hub_and_the_download_goes_on(without_files, hub):
    hub.answering.clear()

    assert methods.choose_first_method(0.1) == "lbph"
    assert Site.load().awaited_method == "sface"

    hub.answering.set()
    wait_for(methods.has_model_files)


def test_an_upload_moves_the_site_to_sface_with_its_people(without_files, hub, enroll, administrator):
    hub.status = 403
    enroll("Grace Hopper", HOPPER)
    assert "answered 403" in administrator.get("/settings/model-files").text

    assert "is not one of the model files" in upload(administrator, YUNET.read(MODELS_DIR), LFS_STUB)
    assert GalleryState.load().method == "lbph"

    assert f"{SFACE.name} is installed" in upload(administrator, SFACE.read(MODELS_DIR))
    assert (GalleryState.load().method, Site.load().awaited_method) == ("sface", "")


def test_an_administrators_choice_stands_when_the_files_arrive(without_files, hub, administrator):
    hub.status = 403
    methods.choose_first_method()
    administrator.post("/settings/method", {"method": "lbph"})

    upload(administrator, YUNET.read(MODELS_DIR), SFACE.read(MODELS_DIR))

    assert methods.has_model_files()
    assert Site.load().method == "lbph"


@pytest.mark.parametrize("method", ["", "lbph", "sface"])
@pytest.mark.parametrize("contents", [LFS_STUB, b"damaged", None])
def test_a_named_folder_that_cannot_be_used_stops_the_start(db, settings, tmp_path, hub, method, contents):
    settings.MODELS_DIR = tmp_path
    shutil.copy(MODELS_DIR / YUNET.name, tmp_path)
    if contents:
        (tmp_path / SFACE.name).write_bytes(contents)
    Site.change(method=method)

    with pytest.raises(ModelFilesError, match=SFACE.name):
        methods.start_method()

    assert (Site.load().method, hub.requests) == (method, [])
    assert not model_store.has(SFACE)


@pytest.mark.long
def test_a_site_that_started_without_the_hub_moves_to_sface_by_itself(new_site, hub):
    hub.status = 503
    site = new_site(**hub.variables).start()
    site.enroll("Grace Hopper", HOPPER)
    assert site.health()["method"] == "lbph"
    assert "answered 503" in site.console

    hub.status = 302

    wait_for(lambda: site.health()["method"] == "sface", 200)
    assert site.names_in(HOPPER) == ["Grace Hopper"]


@pytest.mark.long
def test_a_named_folder_without_the_optional_file_is_no_reason_to_contact_the_hub(new_site, hub):
    site = new_site(**hub.variables | {"FACESITE_MODELS_DIR": MODELS_DIR}).start()
    site.enroll("Grace Hopper", HOPPER)
    assert hub.requests == []


@pytest.mark.long
def test_serve_names_a_git_lfs_stub(new_site, tmp_path):
    models = shutil.copytree(MODELS_DIR, tmp_path / "models")
    (models / SFACE.name).write_bytes(LFS_STUB)
    site = new_site(FACESITE_MODELS_DIR=models)

    done = site.command("serve", "--port", site.port, check=False)

    assert done.returncode == 1
    assert f"{models / SFACE.name} is only a Git LFS stub" in done.stderr
