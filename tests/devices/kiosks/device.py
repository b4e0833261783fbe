"""A kiosk without a browser: the calls of the API, on this process's site."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from devices.kiosks.models import Kiosk
from tests.faces import head_pose
from vision.liveness import Turn


def turning_head(person, turn):
    """Second-series pictures of a turn that way: "left" or "right"."""
    return [head_pose(person, 2, Turn(turn).sign * pan) for pan in (15, 30, 45, 45)]


class Device:
    def __init__(self, name, **fields):
        self.kiosk, self.secret = Kiosk.issue(name=name, paired=True, **fields)

    def post(self, path, body=None, **options):
        client = Client(headers={"Authorization": f"Bearer {self.secret}"})
        return client.post(f"/api/v1/kiosk/{path}", body, **options)

    def call(self, path, **body):
        return self.post(path, body, content_type="application/json")

    def start(self):
        response = self.post("attempts")
        assert response.status_code == 201
        return response.json()["id"]

    def show(self, path, photo):
        file = photo if isinstance(photo, bytes) else photo.read_bytes()
        return self.post(path, {"image": SimpleUploadedFile("frame", file)})

    def send(self, attempt, photo):
        return self.show(f"attempts/{attempt}/frames", photo)

    def play(self, attempt, photos):
        """The replies, until one ends the attempt."""
        replies = []
        for photo in photos:
            replies.append(self.send(attempt, photo).json())
            if replies[-1]["state"] in ("accepted", "rejected"):
                break
        return replies

    def visit(self, photo):
        """The last reply of an attempt with one still picture."""
        return self.play(self.start(), [photo] * 70)[-1]
