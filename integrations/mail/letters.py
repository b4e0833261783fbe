"""The words with which people get their links."""

from django.utils.translation import gettext as _

from enrollment.models import Invitation


def enrollment(site: str, name: str, url: str) -> tuple[str, str]:
    """A subject and a body."""
    invitation = _(
        "%(site)s invites you to enroll for check-in by face. It takes about a minute, on a phone or a "
        "computer with a camera. You are asked for your consent first, and you are free to say no."
    )
    return _("Enroll for check-in at %(site)s") % {"site": site}, _letter(
        name,
        invitation % {"site": site},
        url,
        _("The link works once, for %(days)s days. It is yours alone: do not pass it on.")
        % {"days": Invitation.lifetime.days},
    )


def hours(site: str, name: str, url: str) -> tuple[str, str]:
    return _("Your hours at %(site)s") % {"site": site}, _letter(
        name,
        _("With this link you can see your hours, shifts and leave, and ask for leave or a correction."),
        url,
        _("Keep this message. The link replaces any earlier one, and is yours alone: do not pass it on."),
    )


def _letter(name: str, *paragraphs: str) -> str:
    return "\n\n".join([_("Hello %(name)s,") % {"name": name}, *paragraphs]) + "\n"
