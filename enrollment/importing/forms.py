from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from enrollment.importing.headers import FIELDS
from enrollment.importing.models import RosterFile
from enrollment.importing.rosters import Choice
from enrollment.importing.tables import ENCODINGS


class FileForm(forms.Form):
    file = forms.FileField(
        label=_("Roster or zip"),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods,.zip"}),
    )


class ConsentForm(forms.Form):
    consent = forms.CharField(
        label=_("How was their consent obtained?"),
        max_length=5000,
        help_text=_("Kept with each person. For example: signed membership form, September."),
    )


class ColumnsForm(forms.Form):
    """How to read a roster. It has a field `column-N` for each column."""

    no_header = forms.BooleanField(label=_("The first row is a person, not headings"), required=False)
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        choices=ENCODINGS.items(),
        required=False,
        help_text=_("Change it if letters look wrong. Spanish, Portuguese and French are Western European."),
    )

    def __init__(self, data: Any, roster: RosterFile) -> None:
        super().__init__(data, initial={"no_header": not roster.has_header, "encoding": roster.encoding})
        self.roster = roster
        if roster.encoding not in ENCODINGS:
            del self.fields["encoding"]
        for index, (heading, field) in enumerate(zip(roster.headings, roster.fields, strict=True)):
            label = heading if roster.has_header else ""
            self.fields[f"column-{index}"] = forms.ChoiceField(
                label=label or _("Column %(number)d") % {"number": index + 1},
                choices=[("", _("Not used")), *FIELDS.items()],
                initial=field,
                required=False,
            )

    @property
    def order(self) -> list[int]:
        """The columns in use come first, or a wide export would hide them off the screen."""
        return sorted(range(len(self.roster.fields)), key=lambda index: not self.roster.fields[index])

    @property
    def columns(self) -> list[forms.BoundField]:
        return [self[f"column-{index}"] for index in self.order]

    @property
    def rows(self) -> list[list[str]]:
        """The first rows, each with a cell for every column."""
        return [
            [row[index] if index < len(row) else "" for index in self.order] for row in self.roster.sample
        ]

    def choice(self) -> Choice:
        fields = [self.cleaned_data[f"column-{index}"] for index in range(len(self.roster.fields))]
        has_header = not self.cleaned_data["no_header"]
        return Choice(fields if any(fields) else (), (), has_header, self.cleaned_data.get("encoding", ""))
