import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.signals import request_finished, request_started
from django.db import close_old_connections

from facesite.wsgi import application
from tests.faces import HOPPER


@pytest.fixture
def call(api, rf):
    """Through the application that any WSGI server runs, with the test's transaction left open."""

    def send(**environ):
        request = rf.post("/api/v1/people", "{}", "application/json", **api.defaults)
        return application(request.environ | environ, lambda *head: None)

    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield send
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.parametrize("name", ["CONTENT_TYPE", "HTTP_ACCEPT", "HTTP_COOKIE", "HTTP_ACCEPT_LANGUAGE"])
@pytest.mark.parametrize(
    "filling", [";" * 60_000, ";" * 2000, "\\a" * 2000, "a," * 2000, "a" * 20_000], ids=len
)
def test_a_header_that_is_costly_to_parse_is_refused_unread(call, name, filling):
    reply = call(**{name: f'text/plain; a="{filling}"'})

    assert (reply.status_code, json.loads(reply.content)["code"]) == (431, "bad_request")


def test_the_cookies_of_other_programs_on_this_host_are_no_fault(call):
    assert call(HTTP_COOKIE="; ".join(f"c{n}={'a' * 200}" for n in range(50))).status_code == 400


def test_a_charset_that_is_costly_to_decode_is_refused(call):
    assert call(CONTENT_TYPE="application/json; charset=punycode").status_code == 415


def test_a_body_in_chunks_is_read_under_a_server_that_states_no_length(call):
    def chunked(body):
        return call(CONTENT_LENGTH="", HTTP_TRANSFER_ENCODING="chunked", **{"wsgi.input": io.BytesIO(body)})

    assert chunked(b'{"name": "Chunked", "consent": "yes"}').status_code == 201
    assert chunked(bytes(3 * 2**20)).status_code == 413


@pytest.mark.parametrize("header", [f'a: b; c="{";" * 900}"', "a;\r\n" * 200 + "a", "a"], ids=len)
def test_a_form_whose_parts_are_costly_to_parse_is_refused(api, header):
    body = f"--x\r\n{header}\r\n\r\n\r\n" * 3000 + "--x--"

    reply = api.post("/api/v1/identify", body, content_type="multipart/form-data; boundary=x")

    assert (reply.status_code, "too many parts" in reply.json()["detail"]) == (400, True)


def test_a_large_honest_form_is_read(api):
    form = {"image": SimpleUploadedFile("a;b;c.jpg", HOPPER.read_bytes() + b";\n" * 10**5), "a": ["1"] * 1000}

    assert api.post("/api/v1/identify", form).status_code == 200
