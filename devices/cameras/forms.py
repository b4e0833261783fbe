import re
from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from attendance.pages.filters import PlaceChoice
from devices.cameras import addresses
from devices.cameras.models import Camera
from recognition.models import GalleryState

MAX_LOGIN_LENGTH = 127  # of user:password as it is written in an address; FFmpeg cuts off the rest
SMALLEST_SIDE = 5  # percent
PLAIN_ADDRESS = re.compile(r"(\w+://)?[\w.-]+(:\d+)?(/[\w./-]*)?")


class AddressInput(forms.TextInput):
    def format_value(self, value: Any) -> str | None:
        """After a mistake the form is shown again, but not an address that may hold a password."""
        return super().format_value(value) if PLAIN_ADDRESS.fullmatch(str(value)) else None


class CameraForm(PlaceChoice, forms.ModelForm):
    no_place = _("Not set")

    source = forms.CharField(
        label=_("Address"),
        max_length=1000,
        validators=[addresses.validate],
        widget=AddressInput(
            {"placeholder": "rtsp://192.168.1.20/stream1", "autocomplete": "off", "dir": "ltr"}
        ),
        help_text=_("Of its RTSP stream, MJPEG stream or snapshot. The camera's manual gives it."),
    )
    user = forms.CharField(
        label=_("User name"), required=False, max_length=64, widget=forms.TextInput({"autocomplete": "off"})
    )
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        max_length=MAX_LOGIN_LENGTH,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("It is never shown again."),
    )
    field_order = ["name", "source", "user", "password"]

    class Meta:
        model = Camera
        fields = ["name", "job", "keep_unknown_faces", "active"]
        widgets = {"job": forms.RadioSelect}
        help_texts = {
            "job": _(
                "A camera asks for no head turn, so a photo of someone can pass as them. "
                "Where that matters, use a kiosk."
            )
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if self.instance.pk:
            self.initial["place"] = self.instance.device.place_id
            self.fields["source"].required = False
            self.fields["source"].widget.attrs["placeholder"] = f"{self.instance.shown_address}/…"
            self.fields["source"].help_text = _(
                "Leave it empty to keep it. A new address needs the password again."
            )
            self.fields["password"].help_text = _("Leave the user name and password empty to keep them.")
        else:
            del self.fields["active"]
        if not GalleryState.load().keep_unknown_faces:  # the privacy settings would remove them
            del self.fields["keep_unknown_faces"]

    def clean(self) -> None:
        super().clean()
        if self.has_error("source"):
            return
        # A new address drops the old password, which could otherwise be sent to any host and read there.
        address = self.cleaned_data["source"] or self.instance.address
        old_user, old_password = addresses.login(address)
        user = self.cleaned_data.get("user") or old_user
        password = self.cleaned_data.get("password") or old_password
        self.address = addresses.with_login(address, user, password)
        if ":" in user:
            self.add_error("user", _("A user name cannot hold a colon."))
        if len(self.address) - len(addresses.without_login(self.address)) > MAX_LOGIN_LENGTH:
            self.add_error("password", _("The user name and password are too long."))

    @transaction.atomic
    def save(self, commit: bool = True) -> Camera:
        camera, asked = self.instance, self.cleaned_data
        fields = [*(name for name in self.Meta.fields if name in asked), "address"]
        if self.address != camera.address or "active" in self.changed_data:
            camera.streaming, camera.problem, camera.quiet_since = False, "", timezone.now()
            fields += ["streaming", "problem", "quiet_since"]
        if "job" in self.changed_data:  # so that earlier sightings do not block a first check-in
            camera.job_since = timezone.now()
            fields.append("job_since")
        camera.address = self.address
        camera.save(update_fields=fields if camera.pk else None)  # the runner writes the other fields
        camera.update_device(asked)
        return camera


class AreaForm(forms.Form):
    left = forms.IntegerField(label=_("From the left (%)"), min_value=0, max_value=100 - SMALLEST_SIDE)
    top = forms.IntegerField(label=_("From the top (%)"), min_value=0, max_value=100 - SMALLEST_SIDE)
    width = forms.IntegerField(label=_("Width (%)"), min_value=SMALLEST_SIDE, max_value=100)
    height = forms.IntegerField(label=_("Height (%)"), min_value=SMALLEST_SIDE, max_value=100)

    @property
    def area(self) -> list[int]:
        """Cut off at the picture's edges."""
        left, top, width, height = (self.cleaned_data[name] for name in self.fields)
        return [left, top, min(width, 100 - left), min(height, 100 - top)]
