from django import forms
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.local_time import DAY, PLAUSIBLE_DATES, midnight
from core.web.forms import DateInput
from enrollment.people.models import Person
from recognition.models import Recognition

MARKED_WRONG = "wrong"


class HistoryFilter(forms.Form):
    person = forms.ModelChoiceField(Person.objects.all(), required=False, widget=forms.HiddenInput)
    q = forms.CharField(label=_("Person"), required=False, widget=forms.SearchInput)
    since = forms.DateField(label=_("From"), required=False, widget=DateInput, validators=PLAUSIBLE_DATES)
    until = forms.DateField(label=_("To"), required=False, widget=DateInput, validators=PLAUSIBLE_DATES)
    source = forms.ChoiceField(
        label=_("Source"), required=False, choices=[("", _("All")), *Recognition.Source.choices]
    )
    result = forms.ChoiceField(
        label=_("Result"),
        required=False,
        choices=[("", _("All")), *Recognition.Result.choices, (MARKED_WRONG, _("Marked wrong"))],
    )

    def rows(self) -> QuerySet[Recognition]:
        """Newest first. A filter that makes no sense matches nothing."""
        rows = Recognition.objects.defer("crop").order_by("-at")
        if not self.is_valid():
            return rows.none()
        asked, zone = self.cleaned_data, timezone.get_current_timezone()
        conditions = {
            "person": asked["person"],
            "person__in": Person.objects.search(asked["q"]) if asked["q"] else None,
            "at__gte": asked["since"] and midnight(asked["since"], zone),
            "at__lt": asked["until"] and midnight(asked["until"] + DAY, zone),
            "source": asked["source"] or None,
        }
        if asked["result"] == MARKED_WRONG:
            conditions["marked_wrong"] = True
        elif asked["result"]:
            conditions["result"] = asked["result"]
        return rows.filter(**{lookup: value for lookup, value in conditions.items() if value is not None})


class PersonChoice(forms.Form):
    person = forms.ModelChoiceField(Person.objects.active())
