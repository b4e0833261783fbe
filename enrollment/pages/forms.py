from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from enrollment.people import memberships
from enrollment.people.models import Group, Person


class PersonForm(forms.ModelForm):
    groups = forms.ModelMultipleChoiceField(
        Group.objects.all(), label=_("Groups"), required=False, widget=forms.CheckboxSelectMultiple
    )
    new_group = forms.CharField(label=_("New group"), max_length=100, required=False)

    class Meta:
        model = Person
        fields = ["name", "reference", "email", "groups", "new_group", "turn_exempt"]
        widgets = {"name": forms.TextInput({"autofocus": True})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not Group.objects.exists():
            del self.fields["groups"]
            self.fields["new_group"].label = _("Group")
        if self.instance.pk:
            self.initial["groups"] = self.instance.groups
        else:
            del self.fields["turn_exempt"]

    def save(self, commit: bool = True) -> Person:
        person = super().save(commit=False)
        # A worker may be setting the other fields right now.
        edited = ["name", "reference", "email", "turn_exempt", "search_text"]
        person.save(update_fields=edited if person.pk else None)
        groups = list(self.cleaned_data.get("groups", ()))
        if name := self.cleaned_data["new_group"]:
            groups.append(Group.named(name))
        memberships.set_groups(person, [group.pk for group in groups])
        return person
