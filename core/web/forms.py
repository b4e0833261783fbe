from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.forms.renderers import TemplatesSetting
from django.utils.translation import gettext_lazy as _

from core.web.errors import Refusal


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


class TimeInput(forms.TimeInput):
    input_type = "time"

    def __init__(self) -> None:
        super().__init__(format="%H:%M")


class LongSelect(forms.Select):
    """For thousands of choices, which Django would render with a template each."""

    template_name = "forms/long_select.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        choices = [(str(key), label) for key, label in self.choices]
        return forms.Widget.get_context(self, name, value, attrs) | {"choices": choices}


def id_in(text: str) -> int | None:
    """The row's id that a button or a link sent. None for any other text, and for a number too long."""
    return int(text) if text.isdecimal() and len(text) < 19 else None


class Ticked(forms.ModelMultipleChoiceField):
    def clean(self, value: Any) -> Any:
        if None in map(id_in, value):
            raise forms.ValidationError(self.error_messages["required"])
        return super().clean(value)


class TimeZoneField(forms.ChoiceField):
    def __init__(self) -> None:
        super().__init__(
            label=_("Time zone"),
            choices=lambda: [
                (name, name.replace("_", " ")) for name in sorted(available_timezones() - {"localtime"})
            ],
            initial="UTC",
        )


@contextmanager
def showing_refusals(form: forms.BaseForm) -> Iterator[None]:
    """A rule's refusal appears on the form, which keeps what was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, refusal.detail)
