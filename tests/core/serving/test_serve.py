import socket
import sys

import pytest
import requests

from tests.faces import COLLINS, HOPPER


def test_a_new_site_enrolls_identifies_and_stops_cleanly(new_site):
    site = new_site(migrated=None).start()
    site.enroll("Grace Hopper", HOPPER)

    assert site.health().items() >= {"status": "ok", "method": "sface", "pending_jobs": 0}.items()
    assert site.names_in(HOPPER) == ["Grace Hopper"]
    assert site.names_in(COLLINS) == [None]
    assert "Grace Hopper (distance" in site.command("identify", HOPPER).stdout
    assert requests.get(f"{site.url}/static/css/site.css").ok
    with socket.create_connection(("127.0.0.1", site.port)) as monitor:
        monitor.sendall(b"HEAD /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        assert monitor.makefile("rb").read().endswith(b"\r\n\r\n"), "an answer to HEAD has no body"
    assert site.stop() == 0
    assert "Traceback" not in site.console
    assert site.data_dir.stat().st_mode & 0o077 == 0
    assert site.start().names_in(HOPPER) == ["Grace Hopper"]


@pytest.mark.long
def test_a_name_is_printed_on_a_console_that_lacks_its_letters(new_site):
    site = new_site(PYTHONIOENCODING="cp1252").start()
    site.enroll("Grace 김", HOPPER)

    assert "Grace \\uae40 (distance" in site.command("identify", HOPPER).stdout


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a second loopback address")
def test_links_lead_to_the_host_and_port_that_were_chosen(new_site):
    site = new_site().start("--host", "127.0.0.2")

    for link in (site.setup_link, site.command("recover_access", "root", "--administrator").stdout.strip()):
        assert link.startswith(f"http://127.0.0.2:{site.port}/")
    assert "Choose a password" in requests.get(link).text


@pytest.mark.long
def test_without_models_a_new_site_works_on_lbph(new_site):
    site = new_site(FACESITE_MODELS_DIR="").start()
    site.enroll("Grace Hopper", HOPPER)

    assert site.health()["method"] == "lbph"
    assert "this site uses lbph" in site.console
    assert site.names_in(HOPPER) == ["Grace Hopper"]
    assert site.names_in(COLLINS) == [None]


@pytest.mark.long
def test_a_site_on_sface_stops_when_its_models_are_gone(site):
    site.stop()
    site.env["FACESITE_MODELS_DIR"] = ""

    done = site.command("serve", "--port", site.port, check=False)

    assert done.returncode == 1
    assert "FACESITE_MODELS_DIR" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_busy_port_gets_one_line(new_site):
    site = new_site()
    site.copy_tables()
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


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FACESITE_TIME_ZONE", "Mars/Olympus"),
        ("FACESITE_URL", "http://[::1"),
        ("FACESITE_REDIS_URL", "redis://127.0.0.1:port"),
        ("FACESITE_DATABASE_URL", "postgres://facesite:hidden/word@127.0.0.1/facesite"),
    ],
)
def test_a_setting_that_makes_no_sense_is_named(new_site, name, value):
    done = new_site(**{name: value}).command("check", check=False)

    [line] = done.stderr.splitlines()
    assert name in line and "hidden" not in line


def test_migrate_works_before_the_first_start(new_site):
    site = new_site()

    if not site.copy_tables():
        site.command("migrate")

    assert site.command("create_api_key", "first").stdout.startswith("fs_")


def test_loading_the_site_needs_no_database(new_site):
    """A Celery worker may start, and run these checks, before the web server has migrated."""
    site = new_site()

    site.command("check")

    assert not site.data_dir.exists()
