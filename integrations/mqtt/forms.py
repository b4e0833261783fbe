import ssl
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.address_guard import HOST
from integrations.mqtt import subscription
from integrations.mqtt.models import Broker
from integrations.passwords import StoredPasswordForm


class BrokerForm(StoredPasswordForm):
    recipient = {"host", "port", "tls", "authority", "username"}

    unknown_faces = forms.BooleanField(label=_("Also publish when an unknown face is seen"), required=False)

    class Meta:
        model = Broker
        fields = ["host", "port", "tls", "authority", "username", "password", "prefix", "discovery_prefix"]
        widgets = {
            "authority": forms.Textarea({"rows": 3, "placeholder": "-----BEGIN CERTIFICATE-----"}),
            "username": forms.TextInput({"autocomplete": "off"}),
            "password": forms.PasswordInput({"autocomplete": "new-password"}),
        }

    def __init__(self, data: Any) -> None:
        initial = {"unknown_faces": subscription.tells_of_unknown_faces()}
        super().__init__(data, instance=Broker.in_use(), initial=initial)

    def clean_host(self) -> str:
        if not HOST.fullmatch(host := self.cleaned_data["host"]):
            raise forms.ValidationError(_("Give its name alone, such as homeassistant.local."))
        return str(host)

    def clean_authority(self) -> str:
        text = str(self.cleaned_data["authority"])
        if "PRIVATE KEY" in text:
            raise forms.ValidationError(_("This holds a private key. Paste only the certificate."))
        try:
            if text:
                ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
        except (ssl.SSLError, TypeError):
            raise forms.ValidationError(_("This is not a certificate in PEM format.")) from None
        return text

    def clean(self) -> None:
        if self.errors:
            return
        asked = self.cleaned_data
        if not asked["username"] and asked["password"]:
            self.add_error("username", _("Give the user name for this password."))
        elif asked["username"] and not asked["password"] and self.instance.password:
            self.keep_password()
