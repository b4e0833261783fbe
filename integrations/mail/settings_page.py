"""The SMTP server, its test, and where administrators are told of trouble."""

from contextlib import closing
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.models import Account
from core.accounts.permissions import Can
from core.address_guard import HOST
from core.models import Site
from core.web.links import is_loopback
from integrations.mail import audience
from integrations.mail.models import AlertAddress, MailSettings, Security
from integrations.mail.smtp import Connection, NotSent
from integrations.passwords import StoredPasswordForm


class ServerForm(StoredPasswordForm):
    recipient = {"host", "port", "security", "username"}

    class Meta:
        model = MailSettings
        fields = ["host", "port", "security", "username", "password", "sender"]
        widgets = {"password": forms.PasswordInput({"autocomplete": "new-password"})}

    def __init__(self, data: Any) -> None:
        super().__init__(data, instance=MailSettings.load())

    def clean_host(self) -> str:
        if (host := self.cleaned_data["host"]) and not HOST.fullmatch(host):
            raise forms.ValidationError(_("Give its name alone, such as smtp.example.org."))
        return str(host)

    def clean(self) -> None:
        if self.errors:
            return
        asked = self.cleaned_data
        if asked["host"] and not asked["sender"]:
            self.add_error("sender", _("Give the address that messages come from."))
        if not (asked["host"] and asked["username"]):
            asked["password"] = ""
        elif asked["security"] == Security.NONE and not is_loopback(asked["host"]):
            self.add_error("security", _("A password is sent only with encryption."))
        elif not (asked["username"] + asked["password"]).isascii():
            self.add_error("password", _("The user name and password can hold only ASCII characters."))
        elif not asked["password"]:
            self.keep_password()


class AlertsForm(forms.Form):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.accounts = list(Account.objects.filter(role__in=audience.ALERTED_ROLES).order_by("username"))
        stored = dict(AlertAddress.objects.values_list("account", "address"))
        for account in self.accounts:
            self.fields[_field(account)] = forms.EmailField(
                label=_("Address of %(account)s") % {"account": account.username},
                required=False,
                max_length=254,
                initial=stored.get(account.pk),
            )

    def save(self) -> None:
        for account in (one for one in self.accounts if _field(one) in self.changed_data):
            AlertAddress.objects.filter(account=account).delete()
            if address := self.cleaned_data[_field(account)]:
                AlertAddress.objects.create(account=account, address=address, language=str(get_language()))


@needs(Can.MANAGE_SETTINGS)
def mail_settings(request: AccountRequest) -> HttpResponse:
    server, alerts = ServerForm(request.POST or None), AlertsForm(request.POST or None)
    if not (server.is_valid() and alerts.is_valid()):
        return render(request, "mail/settings.html", {"server": server, "alerts": alerts})
    with transaction.atomic():
        MailSettings.change(**server.cleaned_data)
        alerts.save()
        audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail="e-mail")
    messages.success(request, _("Saved."))
    if "test" in request.POST:
        _test(request, alerts.cleaned_data[_field(request.user)] or server.cleaned_data["sender"])
    return redirect("mail-settings")


def _test(request: AccountRequest, address: str) -> None:
    subject = _("%(site)s: a test message") % {"site": Site.load().name}
    try:
        with closing(Connection(MailSettings.load())) as connection:
            connection.send(address, subject, str(_("E-mail from this site works.")))
    except NotSent as failure:
        messages.error(request, f"{failure.problem.label} {failure.reply}")
    else:
        messages.success(request, _("The server took a test message for %(address)s.") % {"address": address})


def _field(account: Account) -> str:
    return f"address_{account.pk}"
