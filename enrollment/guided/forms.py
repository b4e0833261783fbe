from dataclasses import astuple

from django import forms
from django.core import signing

from vision.faces import POSES
from vision.sweep import Reading, Sweep

SALT = "enrollment.guided.sweep"


def seal(sweep: Sweep) -> str:
    """Sign the sweep, which the browser sends back with its next frame. The server keeps no state."""
    return signing.Signer(salt=SALT).sign_object(astuple(sweep), compress=True)


class GuidanceForm(forms.Form):
    frame = forms.IntegerField(min_value=0, max_value=10**9)
    sweep = forms.CharField(required=False)

    def clean_sweep(self) -> Sweep:
        if not self.cleaned_data["sweep"]:
            return Sweep()
        try:
            readings, *head = signing.Signer(salt=SALT).unsign_object(self.cleaned_data["sweep"])
        except signing.BadSignature as error:
            raise forms.ValidationError(self.fields["sweep"].error_messages["required"]) from error
        return Sweep(tuple(Reading(*reading) for reading in readings), *head)


class PosesForm(forms.Form):
    """The pose that each frame of a sweep fills. Uploaded photos come with none."""

    pose = forms.TypedMultipleChoiceField(
        choices=[(pose, pose) for pose in POSES], coerce=int, required=False
    )
    fill = forms.BooleanField(required=False)  # the frames are only of poses that were missing
