from html.parser import HTMLParser

from django.db import connection, reset_queries
from django.test.utils import CaptureQueriesContext

from core.api.models import ApiKey, Scope
from tests.doors.conftest import all_routes, bearer, routes
from tests.doors.table import ANYONE, KEYS, OPERATORS, TABLE, Call, CompreFaceCall

# These answer 404 without an open upload, a kept unknown face, or --lan.
NEED_MORE_THAN_THE_WORLD = {
    "replace-authority",
    "import-photo",
    "add-missed-face",
    "address",
    "trust",
    "trust-certificate",
}


def lacks_a_key(reply, door):
    if not isinstance(door, CompreFaceCall) or reply.status_code not in (400, 404):
        return False
    return (reply.status_code, reply.json()["code"]) in ((400, 20), (404, 10))


def is_refusal(reply, door):
    to_login = reply.status_code == 302 and reply["Location"].startswith(("/login?", "/kiosk/pair"))
    return (
        to_login
        or lacks_a_key(reply, door)
        or reply.status_code in (401, 403)
        or (reply.status_code == 404 and getattr(door, "link", ""))
    )


def doors(route):
    """Each method with those who may use it."""
    door = TABLE[route.name]
    if isinstance(door, Call):
        return dict.fromkeys(door.scopes, KEYS)
    return {"GET": door.get, "POST": door.get if door.post is None else door.post}


def call(world, client, method, path):
    reset_queries()  # a full log would hide the writes
    with world.undone(), CaptureQueriesContext(connection) as queries:
        reply = client.generic(method, path)
        reply.body = b"".join(reply)
    reply.writes = [
        query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))
    ]
    return reply


class Markup(HTMLParser):
    """Notes where the hostile name has become a tag or an attribute."""

    def __init__(self, page):
        super().__init__()
        self.breaks = []
        self.feed(page.decode())

    def handle_starttag(self, tag, attributes):
        if tag == "xss" or any(
            name in ("a", "b", "style") or name.startswith(("on", "q")) for name, _ in attributes
        ):
            self.breaks.append(self.get_starttag_text())


def faults_in(reply, caller):
    if reply.status_code >= 500:
        yield f"status {reply.status_code}"
    if "no-store" not in reply.get("Cache-Control", ""):
        yield "may be cached"
    if "default-src 'self'" not in (policy := reply.get("Content-Security-Policy", "")) or "unsafe" in policy:
        yield "no strict policy"
    if any("xss" in f"{name}{value}".lower() and "<" in value for name, value in reply.items()):
        yield "a name in a header"
    if "html" in reply.get("Content-Type", "") and (breaks := Markup(reply.body).breaks):
        yield f"markup {breaks[0]}"
    if caller not in OPERATORS and (reply.body.startswith(b"\xff\xd8") or b"image/jpeg;base64" in reply.body):
        yield "a face"


def test_every_url_is_in_the_table():
    assert sorted(route.name or str(route) for route in all_routes()) == sorted(TABLE)
    for route in routes():
        if isinstance(door := TABLE[route.name], Call):
            assert set(route.callback.cls().allowed_methods) - {"HEAD", "OPTIONS"} == set(door.scopes), route


def test_every_url_against_every_caller(world):
    faults = []
    for route in routes():
        door, statuses = TABLE[route.name], set()
        for method, allowed in doors(route).items():
            for caller in sorted(ANYONE):
                token = (world.secret_of(caller) or "fs_made-up") if getattr(door, "link", "") else None
                reply = call(world, world.client(caller), method, world.path(route, token))
                found = list(faults_in(reply, caller))
                if caller in allowed:
                    statuses.add(reply.status_code)
                    found += ["refused"] if is_refusal(reply, door) else []
                elif not is_refusal(reply, door) and reply.status_code != 405:
                    found.append(f"let in with {reply.status_code}")
                elif reply.writes or (b"xss" in reply.body and "html" not in reply["Content-Type"]):
                    found.append("refused too late")
                faults += [f"{method} {route.name} as {caller}: {fault}" for fault in found]
        if getattr(door, "link", "") not in ("", "spent"):
            for method in ("GET", "POST"):
                reply = call(world, world.client("nobody"), method, world.path(route))
                statuses.add(reply.status_code)
                faults += [f"{method} {route.name} by link: {fault}" for fault in faults_in(reply, "nobody")]
        if statuses and statuses <= {404, 405} and route.name not in NEED_MORE_THAN_THE_WORLD:
            faults.append(f"{route.name} was never reached")
    assert not faults, "\n".join(faults)


def test_each_call_needs_its_own_scope(world):
    def key(scopes):
        return bearer(ApiKey.issue(name="narrow", scopes=scopes)[1])

    keys = {scope: (key([scope]), key(sorted(set(Scope.values) - {scope}))) for scope in Scope.values}
    for route in routes():
        for method, scope in getattr(TABLE[route.name], "scopes", {}).items():
            only, others = (
                call(world, client, method, world.path(route)).status_code for client in keys[scope]
            )
            assert (only in (401, 403), others) == (False, 403), (method, route.name)


def test_no_page_takes_a_post_from_another_site(world):
    for route in routes():
        client = world.client("administrator", enforce_csrf_checks=True)
        reply = call(world, client, "POST", world.path(route))
        assert reply.status_code in (401, 403) or lacks_a_key(reply, TABLE[route.name]), route.name


def test_opening_a_page_changes_nothing(world):
    for route in routes():
        writes = call(world, world.client("administrator"), "GET", world.path(route)).writes
        changes = [
            sql for sql in writes if not sql.startswith("INSERT")
        ]  # an audit entry, or default settings
        assert not changes or route.name == "kiosk", route.name  # the kiosk's screen logs any account out
