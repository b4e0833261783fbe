from typing import Any

from django import forms
from django.utils.translation import gettext as _


class StoredPasswordForm(forms.ModelForm):
    """A server's settings. The stored `password` is never shown, and an empty field can keep it."""

    recipient: set[str]  # the fields that decide who is sent the password

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if self.instance.password:
            self.fields["password"].help_text = _("Leave it empty to keep the one that is stored.")

    def keep_password(self) -> None:
        """Only for the same recipient, or anyone with this page could have it sent to their own server."""
        if self.instance.password and self.recipient.isdisjoint(self.changed_data):
            self.cleaned_data["password"] = self.instance.password
        else:
            self.add_error("password", _("Type the password for this server and user name."))
