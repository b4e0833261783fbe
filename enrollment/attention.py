from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.web.attention import Matter, count_of, watches
from enrollment.people.filters import WITH_STRAYS, having_strays, visible_people


@watches(Can.CHANGE_PEOPLE)
def held_faces(request: AccountRequest) -> Matter | None:
    if not (count := count_of(visible_people(request).active().filter(held_for__gt=0))):
        return None
    text = ngettext(
        "%d new face matches someone who is already enrolled.",
        "%d new faces match people who are already enrolled.",
        count,
    )
    return Matter(text % count, reverse("people", query={"status": "held"}), _("Decide"), count)


@watches(Can.CHANGE_PEOPLE)
def strays(request: AccountRequest) -> Matter | None:
    if not (count := count_of(having_strays(visible_people(request)))):
        return None
    text = ngettext(
        "%d person has new photos that do not match their face.",
        "%d people have new photos that do not match their faces.",
        count,
    )
    return Matter(text % count, reverse("people", query={"status": WITH_STRAYS}), _("Check them"), count)
