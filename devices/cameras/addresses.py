"""A camera's address. All of it but the host is secret, since some makers put the password in the path."""

from urllib.parse import quote, unquote, urlsplit

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.address_guard import all_permitted, spelled_by

DEFAULT_PORTS = {"rtsp": 554, "rtsps": 322, "http": 80, "https": 443}


def validate(address: str) -> None:
    """Checks the text alone. The addresses behind a host name are checked at each connection."""
    try:
        parts = urlsplit(address)
        if "@" in parts.path + parts.query + parts.fragment:  # the "host" may be a piece of the password
            raise ValidationError(
                _("Give the user name and password in their own fields, and write any other @ as %40.")
            )
        host = (parts.hostname or "").encode("idna").decode()
        well_formed = parts.scheme in DEFAULT_PORTS and host and parts.port != 0
    except ValueError:
        well_formed = False
    if not well_formed or not address.isprintable() or " " in address:
        raise ValidationError(_("Give an address that starts with rtsp://, rtsps://, http:// or https://."))
    if not all_permitted(spelled_by(host)):
        raise ValidationError(_("Link-local, multicast and cloud metadata addresses are refused."))


def shown(address: str) -> str:
    parts = urlsplit(without_login(address))
    return f"{parts.scheme}://{parts.netloc}"


def login(address: str) -> tuple[str, str]:
    """The user name and password."""
    parts = urlsplit(address)
    return unquote(parts.username or ""), unquote(parts.password or "")


def without_login(address: str) -> str:
    parts = urlsplit(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def with_login(address: str, user: str, password: str) -> str:
    parts = urlsplit(without_login(address))
    prefix = f"{quote(user, safe='')}:{quote(password, safe='')}@" if user or password else ""
    return parts._replace(netloc=prefix + parts.netloc).geturl()
