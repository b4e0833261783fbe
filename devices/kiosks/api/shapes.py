"""The bodies of the kiosk calls. Replies are plain dictionaries; these describe them for OpenAPI."""

from rest_framework import serializers

from attendance.models import Direction, Mode
from core.api.fields import FileField, MomentField, NamedSerializer, StrictSerializer, WordsField
from vision.hints import Hint
from vision.liveness import Reason, State, Turn


class AttemptSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    expires_at = serializers.DateTimeField()


class KioskEntrySerializer(serializers.Serializer):
    direction = serializers.ChoiceField(Direction.choices)
    at = serializers.DateTimeField()
    repeated = serializers.BooleanField(help_text="Nothing was stored: this is their entry of a moment ago.")
    receipt = serializers.CharField(allow_null=True, help_text="For undo and swap, within a minute.")
    can_swap = serializers.BooleanField()
    day_minutes = serializers.IntegerField(allow_null=True, help_text="At a check-out, the workday's total.")


class RecordedSerializer(serializers.Serializer):
    person = NamedSerializer()
    check_in = KioskEntrySerializer()


class StepSerializer(serializers.Serializer):
    state = serializers.ChoiceField([state.value for state in State])
    turn = serializers.ChoiceField(
        [turn.value for turn in Turn],
        allow_null=True,
        help_text="The person's own left or right. It may change, or be null between turns.",
    )
    turns_left = serializers.IntegerField(allow_null=True, help_text="Once the first turn was not enough.")
    hint = serializers.ChoiceField([hint.value for hint in Hint], allow_null=True)
    reason = serializers.ChoiceField([reason.value for reason in Reason], allow_null=True)
    face = serializers.BooleanField(help_text="Whether someone is at the camera in this frame.")
    person = NamedSerializer(allow_null=True, help_text="Only once accepted, as are the next two.")
    distance = serializers.FloatField(allow_null=True)
    check_in = KioskEntrySerializer(allow_null=True)


class PresenceSerializer(serializers.Serializer):
    face = serializers.BooleanField()


class PinSerializer(StrictSerializer):
    number = serializers.RegexField(r"^[0-9]{1,9}$", help_text="The personal number.")
    pin = serializers.RegexField(r"^[0-9]{1,12}$")


class ReceiptSerializer(StrictSerializer):
    receipt = WordsField(max_length=100)


class QueuedVisitSerializer(serializers.Serializer):
    visit = FileField(help_text="Sealed with the heartbeat's `queue_key`.")
    now = MomentField(help_text="The time now, reckoned as the visit's time was.")


class HeartbeatSerializer(StrictSerializer):
    camera_down = serializers.BooleanField(default=False)


class KioskStatusSerializer(serializers.Serializer):
    name = serializers.CharField()
    mode = serializers.ChoiceField(Mode.choices)
    language = serializers.CharField(allow_blank=True, help_text="Such as `es`. Empty for the device's own.")
    directions = serializers.ListField(
        child=serializers.ChoiceField(Direction.choices), help_text="Those that it records."
    )
    queue_key = serializers.CharField(help_text="The public key with which to seal visits while offline.")
    site = serializers.CharField()
    logo = serializers.CharField(help_text="The path of an image.")
    time_zone = serializers.CharField()
    now = serializers.DateTimeField(help_text="With the site's offset from UTC.")
    version = serializers.CharField()
