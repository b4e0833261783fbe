import socket

import requests

from tests.faces import COLLINS, HOPPER


def test_a_new_site_enrolls_identifies_and_stops_cleanly(site):
    site.enroll("Grace Hopper", HOPPER)

    assert site.health().items() >= {"status": "ok", "method": "sface", "pending_jobs": 0}.items()
    assert site.names_in(HOPPER) == ["Grace Hopper"]
    assert site.names_in(COLLINS) == [None]
    assert "Grace Hopper (distance" in site.command("identify", HOPPER).stdout
    assert requests.get(f"{site.url}/static/css/site.css").ok
    assert site.stop() == 0
    assert "Traceback" not in site.console
    assert site.data_dir.stat().st_mode & 0o077 == 0
    assert site.start().names_in(HOPPER) == ["Grace Hopper"]


def test_without_models_a_new_site_works_on_lbph(new_site):
    site = new_site(FACESITE_MODELS_DIR="").start()
    site.enroll("Grace Hopper", HOPPER)

    assert site.health()["method"] == "lbph"
    assert "this site uses lbph" in site.console
    assert site.names_in(HOPPER) == ["Grace Hopper"]
    assert site.names_in(COLLINS) == [None]


def test_a_site_on_sface_stops_when_its_models_are_gone(site):
    site.stop()
    site.env["FACESITE_MODELS_DIR"] = ""

    done = site.command("serve", "--port", site.port, check=False)

    assert done.returncode == 1
    assert "FACESITE_MODELS_DIR" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_busy_port_gets_one_line(new_site):
    site = new_site()
    with socket.create_server(("127.0.0.1", site.port)):
        done = site.command("serve", "--port", site.port, check=False)

    [line] = done.stderr.splitlines()
    assert f"Port {site.port} is already in use" in line


def test_an_unwritable_folder_gets_one_line(new_site, tmp_path):
    (tmp_path / "file").touch()

    done = new_site(FACESITE_DATA_DIR=tmp_path / "file" / "data").command("serve", check=False)

    [line] = done.stderr.splitlines()
    assert "Cannot write to the data folder" in line


def test_a_folder_that_all_users_share_is_not_made_private(new_site, tmp_path):
    tmp_path.chmod(0o1777)

    done = new_site(FACESITE_DATA_DIR=tmp_path).command("serve", check=False)

    assert "a folder of its own" in done.stderr
    assert tmp_path.stat().st_mode & 0o777 == 0o777


def test_a_setting_that_makes_no_sense_is_named(new_site):
    done = new_site(FACESITE_TIME_ZONE="Mars/Olympus").command("serve", check=False)

    [line] = done.stderr.splitlines()
    assert "FACESITE_TIME_ZONE" in line


def test_loading_the_site_needs_no_database(new_site):
    """A Celery worker may start, and run these checks, before the web server has migrated."""
    site = new_site()

    site.command("check")

    assert not site.data_dir.exists()
