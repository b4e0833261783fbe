from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from core.address_guard import all_permitted, spelled_by


def validate_url(url: str) -> None:
    """Checks only the text. A host name's addresses are checked later, at each delivery."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        well_formed = parts.scheme in ("http", "https") and host and parts.port != 0
    except ValueError:
        well_formed = False
    if not well_formed or not url.isprintable() or " " in url:
        raise ValidationError(_("Give an address that starts with https:// or http://."))
    if "@" in parts.netloc:
        raise ValidationError(
            _("The address cannot hold a user name or password. Check the signature instead.")
        )
    if not all_permitted(spelled_by(host)):
        raise ValidationError(_("Link-local, multicast and cloud metadata addresses are refused."))
