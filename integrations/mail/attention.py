from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.web.attention import Matter, count_of, watches
from integrations.mail.views import visible_mail


@watches(Can.CHANGE_PEOPLE)
def unsent_mail(request: AccountRequest) -> Matter | None:
    if not (count := count_of(visible_mail(request).failed())):
        return None
    text = ngettext("%d e-mail was not sent.", "%d e-mails were not sent.", count)
    return Matter(text % count, reverse("mail"), _("See why"), count)
