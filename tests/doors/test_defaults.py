import logging

from core.accounts.models import Account
from core.serving.logs import Formatter
from core.tokens import new_token
from tests.running import PASSWORD


def test_the_deployment_check_is_clean_over_https(new_site):
    site = new_site(FACESITE_URL="https://door.example.org")

    done = site.command("check", "--deploy", "--fail-level", "WARNING", check=False)

    assert (done.stderr, done.returncode) == ("", 0)
    assert "no issues (0 silenced)" in done.stdout


def test_another_host_name_is_refused(db, client):
    assert client.get("/login", headers={"Host": "elsewhere.example"}).status_code == 400


def test_cookies_are_kept_from_scripts_and_other_sites(db, client):
    Account.objects.create_superuser("root", PASSWORD)

    reply = client.post("/login", {"username": "root", "password": PASSWORD})

    assert {(cookie["httponly"], cookie["samesite"]) for cookie in reply.cookies.values()} == {(True, "Lax")}
    assert reply["Referrer-Policy"] == "same-origin"  # links hold secrets


def test_a_log_line_holds_no_secret_and_cannot_be_forged():
    secret = new_token()
    error = ValueError(f"bad {secret}\r\x1b[2J\nDETAIL: Key (reference)=(A17) exists")
    record = logging.makeLogRecord(
        {"msg": "at %s", "args": (f"/enroll/{secret}\nERROR forged",), "exc_info": (ValueError, error, None)}
    )

    assert Formatter().format(record) == "at /enroll/[secret] ERROR forged\nValueError: bad [secret]  [2J"
