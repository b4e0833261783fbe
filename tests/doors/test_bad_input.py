"""Whatever is sent, wherever, the answer is never a server error."""

import io
import json
import random
import re
from functools import cache, partial
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.doors.conftest import HOSTILE, routes
from tests.doors.table import TABLE, CompreFaceCall
from tests.faces import HOPPER

AWKWARD = [
    *[
        "",
        " ",
        "\0",
        "a\0b",
        "x" * 6000,
        HOSTILE,
        "ß" * 100,
        "ﷺ" * 100,
        "\u202e",
        "😀",
        "²",
        "٣",
        "%",
        "[]",
        "1,2",
    ],
    *["0", "-1", "1.5", "nan", "inf", "1e999", "2147483648", "9" * 19, "9" * 30, "9" * 5000],
    *["0001-01-01", "9999-12-31", "2026-02-30", "24:00", "0001-01-01T00:00", "9999-12-31T23:59"],
    *["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00"],
]
JSON_VALUES = st.sampled_from(
    [*AWKWARD, "\ud800", None, True, -1, 2**63, 10**30, 1e308, [], {}, [None], [[1]], [2**63], {"id": 1}]
)
RAW_BODIES = [
    b"",
    b"\xff\xfe",
    b"[" * 100_000,
    b"null",
    b"[1]",
    b'"a"',
    b"NaN",
    b"9" * 5000,
    b'{"a":',
    b"--x\r\n",
    b"a=1&" * 30_000,
]
MEDIA_TYPES = [
    *[
        "application/json",
        "application/json; charset=nonsense",
        "application/json; charset=hex",
        "image/jpeg",
        "",
    ],
    *["application/x-www-form-urlencoded", "multipart/form-data", "multipart/form-data; boundary=x"],
]
FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP", "GIF"]
KIOSK_BODY = {"number": "123", "pin": "123456", "receipt": "made up", "camera": True}
IMAGE_DOORS = {
    "api-identify": "key",
    "api-verify": "key",
    "api-captures": "key",
    "api-kiosk-frames": "kiosk",
    "api-kiosk-presence": "kiosk",
    "enroll-guidance-by-link": "nobody",
    "enroll-captures-by-link": "nobody",
    "recognise": "operator",
    "lab": "operator",
    "settings": "administrator",
}

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:PIL")
rounds = pytest.mark.parametrize("rounds", [60, pytest.param(500, marks=pytest.mark.long)])


class Forms(HTMLParser):
    """A page's forms, each as (method, path, fields, buttons). A link with a query is one too."""

    def __init__(self, path, page):
        super().__init__()
        self.path, self.found = path, []
        self.fields, self.buttons = {}, []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        get = dict(attributes).get
        if tag == "form":
            self.fields, self.buttons = {}, [{}]
            self.found.append(
                (get("method", "get"), urljoin(self.path, get("action", "")), self.fields, self.buttons)
            )
        elif tag == "a" and (link := urlsplit(urljoin(self.path, get("href", "")))).query and not link.netloc:
            self.found.append(("get", link.path, dict(parse_qsl(link.query)), [{}]))
        elif tag == "button" and get("name"):
            self.buttons.append({get("name"): get("value", "")})
        elif tag in ("input", "select", "textarea") and get("name") not in (None, "csrfmiddlewaretoken"):
            self.field = get("name")
            self.fields[self.field] = get("value") or LIKELY.get(
                get("type"), "1" if get("required", 0) is None else ""
            )
        elif tag == "select":  # without a name it is not sent
            self.field = None
        elif tag == "option" and get("value") and self.field:
            self.fields[self.field] = get("value")


LIKELY = {"date": "2026-03-02", "time": "09:00", "datetime-local": "2026-03-02T09:00"}


def forms_of(world):
    found = {}
    for route in routes():
        path = world.path(route)
        if route.name in ("change-entries", "complete-entries"):
            path += f"?entry={world.rows['check-in'].pk}"
        with world.undone():
            reply = world.client("administrator").get(path)
        if reply.status_code == 200 and "html" in reply["Content-Type"]:
            for method, action, fields, buttons in [
                *Forms(path, reply.text).found,
                ("get", path, {"page": 1}, [{}]),
            ]:
                for button in buttons:
                    found[method, action, *fields, *button] = method, action, fields | button
    return [form for form in found.values() if form[2]]


def calls_of(world):
    """Each call of the API as (caller, method, path, fields), with the fields that its own document names."""
    document = world.client("key").get("/api/v1/openapi.json").json()
    operations = {re.sub(r"{\w+}", "_", path): item for path, item in document["paths"].items()}
    likely = {
        "person": world.rows["person"].pk,
        "direction": "in",
        "at": "2026-03-02T09:00:00Z",
        "groups": [],
    }
    likely |= {"from": "2026-03-02", "to": "2026-03-03"}
    for route in routes():
        path = world.path(route)
        if isinstance(TABLE[route.name], CompreFaceCall):  # their own tests send them bad input
            continue
        if route.name.startswith("api-kiosk"):
            yield "kiosk", "POST", path, KIOSK_BODY
        for method in getattr(TABLE[route.name], "scopes", ()):
            operation = operations[re.sub(r"/\d+", "/_", path)][method.lower()]
            names = [each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"]
            fields = {name: likely.get(name, "") for name in names}
            if body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
                schema = document["components"]["schemas"][body["schema"]["$ref"].rpartition("/")[2]]
                fields = {name: likely.get(name, "1") for name in schema["properties"]}
            yield "key", method, path, fields


def fault_in(world, send):
    with world.undone():
        reply = send()
        body = b"".join(reply)
    if reply.status_code >= 500:
        return repr(reply.exc_info[1])[:150] if reply.exc_info else body[-150:]
    if reply.status_code >= 400 and reply.request["PATH_INFO"].startswith("/api/"):
        return None if all(json.loads(body).get(key) for key in ("code", "detail")) else body
    return None


def send_form(world, method, path, fields):
    client = world.client("administrator")
    return client.post(path, fields) if method.lower() == "post" else client.get(path, fields)


def send_call(world, caller, method, path, fields):
    if method == "GET":
        query = urlencode(
            {name: value for name, value in fields.items() if value != ""}, errors="surrogatepass"
        )
        return world.client(caller).get(f"{path}?{query}")
    return world.client(caller).generic(method, path, json.dumps(fields), "application/json")


@pytest.mark.long
def test_awkward_values_in_every_field_of_every_form(world):
    seeded = random.Random(0)
    faults = {
        f"{method} {path} {name}: {fault}": value[:30]
        for method, path, fields in forms_of(world)
        for name in fields
        for value in seeded.sample(AWKWARD, 6)
        if (fault := fault_in(world, partial(send_form, world, method, path, fields | {name: value})))
    }
    assert not faults, "\n".join(f"{fault} for {value!r}" for fault, value in faults.items())


@rounds
def test_mangled_api_bodies_get_clear_answers(world, rounds):
    calls = list(calls_of(world))

    @settings(max_examples=rounds)
    @given(st.sampled_from([call for call in calls if call[3]]), st.data())
    def fields(call, data):
        changes = data.draw(
            st.dictionaries(st.sampled_from(list(call[3])), JSON_VALUES | st.text(), min_size=1, max_size=2)
        )
        assert not fault_in(world, partial(send_call, world, *call[:3], call[3] | changes))

    @settings(max_examples=rounds)
    @given(st.sampled_from(calls), st.sampled_from(RAW_BODIES) | st.binary(), st.sampled_from(MEDIA_TYPES))
    def raw(call, body, media_type):
        caller, method, path, _ = call
        assert not fault_in(world, partial(world.client(caller).generic, method, path, body, media_type))

    fields()
    raw()


@cache
def portrait(image_format):
    Image.open(HOPPER).resize((128, 150)).save(file := io.BytesIO(), image_format)
    return file.getvalue()


@st.composite
def mangled_images(draw):
    file = bytearray(portrait(draw(st.sampled_from(FORMATS))))
    anywhere = st.integers(0, 300) | st.integers(0, len(file))
    for at, junk in draw(st.lists(st.tuples(anywhere, st.binary(min_size=1, max_size=4)), max_size=4)):
        file[at : at + len(junk)] = junk
    return bytes(file[: draw(st.none() | anywhere)])


@rounds
def test_mangled_images_get_clear_answers(world, rounds):
    paths = {route.name: world.path(route) for route in routes()}

    @settings(max_examples=rounds)
    @given(st.sampled_from(sorted(IMAGE_DOORS)), mangled_images())
    def check(name, file):
        form = {"frame": 0, "name": "Site", "time_zone": "UTC"}
        form["logo" if name == "settings" else "image"] = SimpleUploadedFile("photo.jpg", file)
        assert not fault_in(world, partial(world.client(IMAGE_DOORS[name]).post, paths[name], form))

    check()
