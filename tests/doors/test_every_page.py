"""What must hold on every page: in Spanish, in a manager's words, and on a phone with the longest names."""

import re
from html.parser import HTMLParser
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.contrib.staticfiles import finders
from django.utils import timezone

from tests.browser import PHONE
from tests.doors import conftest
from tests.doors.conftest import World, routes
from tests.doors.table import TABLE, Page
from vision.methods import METHODS

WORDS = {"alt", "aria-label", "title", "placeholder", "label", "data-confirm", "lang", "data-wording"}
TECHNICAL = ("/recognise", "/history", "/lab", "/settings/method", "/settings/model", "/settings/threshold")


def pages(world, language="en"):
    """By path, each as the first caller who may open it gets it."""
    found = {}
    for route in routes():
        door = TABLE[route.name]
        if isinstance(door, Page) and not route.name.startswith(("api-docs", "api-kiosk", "export-")):
            caller = "kiosk" if door.get == {"kiosk"} else "nobody" if door.link else "administrator"
            reply = world.client(caller).get(world.path(route), headers={"Accept-Language": language})
            if reply.status_code == 200 and reply["Content-Type"].startswith("text/html"):
                found[world.path(route)] = reply.text
    assert len(found) > 60
    return found


def values_in(page):
    """Each attribute that has a digit and is not for people to read: values, addresses, and shapes in SVG."""
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.extend(
        (tag, name, value)
        for name, value in attributes
        if name not in WORDS and re.search(r"\d", value or "") and not re.fullmatch(r"\w{64}", value)
    )
    parser.feed(page)
    return found


@pytest.mark.long
def test_a_language_changes_no_value_and_managers_read_no_jargon(world, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    english, spanish = pages(world), pages(world, "es")

    for path, page in english.items():
        assert 'lang="es"' in spanish[path].partition("<head>")[0], path
        assert values_in(spanish[path]) == values_in(page), path
        words = re.sub(r"<[^>]*>", " ", page)
        assert path.startswith(TECHNICAL) or not re.search(rf"(?i)\b(yaw|{'|'.join(METHODS)})\b", words), path


@pytest.mark.long
def test_no_page_scrolls_sideways_on_a_phone(enroll, monkeypatch, request, client):
    monkeypatch.setattr(conftest, "HOSTILE", "W" * 78)
    served = pages(World(enroll), "es")  # whose words are longer too
    script = client.get("/catalog.js?language=es").text
    # Asked for only now, since the browser's event loop would hide this test's database.
    page = request.getfixturevalue("open_browser")(viewport=PHONE, service_workers="block")

    def answer(route):
        path = urlsplit(route.request.url).path
        if path.startswith(settings.STATIC_URL):
            route.fulfill(path=finders.find(path.removeprefix(settings.STATIC_URL)))
        elif path == "/catalog.js":
            route.fulfill(body=script, content_type="text/javascript")
        elif path in served:
            route.fulfill(body=served[path], content_type="text/html")
        else:
            route.abort()

    page.route("**/*", answer)
    too_wide = []
    for path in served:
        page.goto(f"http://localhost{path}")
        page.evaluate("document.querySelectorAll('main details').forEach((part) => (part.open = true))")
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            too_wide.append(path)

    assert too_wide == []
