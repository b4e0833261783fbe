"""A person, as the API reads and writes them."""

from typing import Any

from django.core.validators import validate_email
from django.utils.translation import gettext as _
from rest_framework import serializers

from core.api.fields import MAX_ID, NamedSerializer, StrictSerializer, TextField, WordsField
from core.api.models import Scope
from core.web.errors import Refusal
from enrollment.api.captures import CaptureSerializer
from enrollment.people.filters import visible_groups, visible_people
from enrollment.people.models import Person
from enrollment.people.references import require_free_reference

MAX_GROUPS = 100
# A pattern, so that the OpenAPI document states exactly what is accepted. Its format "email" allows more.
_WORD, _LETTER = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+", "A-Za-z\u00a1-\uffff"
_LABEL = f"[0-9{_LETTER}]([0-9{_LETTER}-]{{0,61}}[0-9{_LETTER}])?"
EMAIL = rf"^({_WORD}(\.{_WORD})*@({_LABEL}\.)+[{_LETTER}]{{2,63}})?$"


class ListedPersonSerializer(serializers.ModelSerializer):
    reference = serializers.CharField(help_text="Empty if they have none.")
    email = serializers.CharField(required=False, help_text="Only for a key with `people:write`.")
    status = serializers.ChoiceField(Person.Status.choices)
    groups = NamedSerializer(many=True)

    class Meta:
        model = Person
        fields = read_only_fields = [
            "id",
            "name",
            "reference",
            "email",
            "status",
            "groups",
            "turn_exempt",
            "created_at",
            "enrolled_at",
        ]

    def to_representation(self, person: Person) -> dict[str, Any]:
        shown = super().to_representation(person)
        if Scope.WRITE_PEOPLE not in self.context["request"].auth.scopes:
            del shown["email"]
        return shown


class PersonSerializer(ListedPersonSerializer):
    has_consented = serializers.BooleanField()
    held_for = serializers.SerializerMethodField()
    captures = CaptureSerializer(many=True)

    class Meta(ListedPersonSerializer.Meta):
        fields = read_only_fields = [
            *ListedPersonSerializer.Meta.fields,
            "has_consented",
            "held_for",
            "captures",
        ]

    def get_held_for(self, person: Person) -> int | None:
        match = visible_people(self.context["request"]).filter(pk=person.held_for_id or 0)
        return match.values_list("pk", flat=True).first()


class ConsentSerializer(StrictSerializer):
    consent = WordsField(max_length=5000, help_text="How their consent was obtained.")


class _DetailsSerializer(StrictSerializer):
    name = WordsField(max_length=200)
    reference = TextField(
        max_length=100, required=False, allow_blank=True, allow_null=True, help_text="Unique, if given."
    )
    email = serializers.RegexField(
        EMAIL,
        max_length=254,
        required=False,
        allow_blank=True,
        allow_null=True,
        trim_whitespace=False,
        error_messages={"invalid": validate_email.message},
    )
    groups = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=MAX_ID),
        required=False,
        max_length=MAX_GROUPS,
        help_text="The ids of all their groups.",
    )

    def validate_reference(self, reference: str | None) -> str:
        require_free_reference(reference or "", self.context["request"].auth)
        return reference or ""

    def validate_email(self, address: str | None) -> str:
        return address or ""

    def validate_groups(self, ids: list[int]) -> list[int]:
        request = self.context["request"]
        # The ids that a GET gave can be sent back, also those of groups that the key cannot change.
        person = visible_people(request).filter(pk=self.context.get("person", 0)).first()
        known = [*visible_groups(request).filter(pk__in=ids), *(person.groups if person else ())]
        if missing := set(ids) - {group.pk for group in known}:
            raise Refusal("not_found", _("There is no group %d.") % min(missing), 404)
        return ids


class NewPersonSerializer(_DetailsSerializer, ConsentSerializer):
    pass


class PersonChangeSerializer(_DetailsSerializer):
    active = serializers.BooleanField(help_text="A deactivated person is kept, but not recognised.")
    turn_exempt = serializers.BooleanField(help_text="A kiosk asks no head turn of them.")


class InvitationSerializer(serializers.Serializer):
    url = serializers.CharField()
    expires_at = serializers.DateTimeField()
