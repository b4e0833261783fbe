"""Short ways to call the API with a test client."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from core.api.models import ApiKey

JSON = "application/json"


def with_scopes(*scopes):
    return Client(headers={"Authorization": f"Bearer {ApiKey.make('tests', list(scopes), 'tests')}"})


def add_person(api, name="Grace Hopper", **fields):
    return api.post("/api/v1/people", {"name": name, "consent": "on paper", **fields}, JSON)


def send_image(api, path, image, **fields):
    file = image if isinstance(image, bytes) else image.read_bytes()
    return api.post(f"/api/v1/{path}", {"image": SimpleUploadedFile("photo", file), **fields})


def error_of(reply):
    assert set(reply.json()) == {"code", "detail"}
    return reply.status_code, reply.json()["code"]


def listed(api, path, key="id", **filters):
    """One key of every row, over all pages."""
    page, rows = api.get(f"/api/v1/{path}", filters).json(), []
    while True:
        rows += [row[key] for row in page["results"]]
        if not page["next"]:
            return rows
        page = api.get(page["next"]).json()
