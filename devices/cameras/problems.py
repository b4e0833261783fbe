"""Why a camera gives no picture. A library's own message is never shown: it may quote the password."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Problem(models.TextChoices):
    REFUSED_ADDRESS = "refused_address", _("Its name leads to a link-local or otherwise refused address.")
    UNKNOWN_HOST = "unknown_host", _("The host name was not found.")
    NO_CONNECTION = "no_connection", _("The connection failed or was closed.")
    CERTIFICATE = "certificate", _("TLS failed, or the camera's certificate is not trusted.")
    PASSWORD = "password", _("The camera refuses the user name or password.")
    NOT_FOUND = "not_found", _("The camera has no stream at this address.")
    REDIRECT = "redirect", _("The camera points to another address. Enter that one instead.")
    SILENT = "silent", _("The camera has stopped sending pictures.")
    UNREADABLE = (
        "unreadable",
        _("It sends no video or picture that can be read, or a side is over 4,096 pixels."),
    )
    FAULT = "fault", _("Its pictures could not be looked at. The server's log says why.")


class CameraError(Exception):
    def __init__(self, problem: Problem) -> None:
        self.problem = problem


def of_status(status: int) -> Problem | None:
    """HTTP and RTSP share their codes."""
    if status < 300:
        return None
    if status < 400:
        return Problem.REDIRECT
    known = {401: Problem.PASSWORD, 403: Problem.PASSWORD, 404: Problem.NOT_FOUND}
    return known.get(status, Problem.UNREADABLE)
