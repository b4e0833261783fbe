from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.accounts.limits import is_limited
from enrollment.people import memberships
from enrollment.people.models import Group, Person
from enrollment.people.references import require_free_reference


class PersonForm(forms.ModelForm):
    groups = forms.ModelMultipleChoiceField(
        Group.objects.all(), label=_("Groups"), required=False, widget=forms.CheckboxSelectMultiple
    )
    new_group = forms.CharField(label=_("New group"), max_length=100, required=False)

    class Meta:
        model = Person
        fields = ["name", "reference", "email", "groups", "new_group", "turn_exempt"]
        widgets = {"name": forms.TextInput({"autofocus": True})}

    def __init__(self, caller: object, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.caller = caller
        if is_limited(caller):
            field: Any = self.fields["groups"]
            field.queryset, field.required = Group.objects.visible_to(caller), True
            field.error_messages["required"] = _("Choose at least one of your groups.")
            self.initial["groups"] = field.queryset[:1]
            del self.fields["new_group"]
        elif not Group.objects.exists():
            del self.fields["groups"]
            self.fields["new_group"].label = _("Group")
        if self.instance.pk:
            self.initial["groups"] = self.instance.groups
        else:
            del self.fields["turn_exempt"]

    def clean_reference(self) -> str:
        require_free_reference(self.cleaned_data["reference"], self.caller)
        return self.cleaned_data["reference"]

    def save(self, commit: bool = True) -> Person:
        person = super().save(commit=False)
        # A worker may be setting the other fields right now.
        edited = ["name", "reference", "email", "turn_exempt", "search_text"]
        person.save(update_fields=edited if person.pk else None)
        groups = list(self.cleaned_data.get("groups", ()))
        if name := self.cleaned_data.get("new_group"):
            groups.append(Group.named(name))
        memberships.choose_groups(person, [group.pk for group in groups], self.caller)
        return person
