"""Identification in the test's own process."""

from recognition.history import Origin
from recognition.identification import identify
from recognition.models import Recognition


def names_in(photo):
    reply = identify(
        photo if isinstance(photo, bytes) else photo.read_bytes(), Origin(Recognition.Source.API)
    )
    return [face["person"] and face["person"]["name"] for face in reply["faces"]]
