from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers

from enrollment.models import Group
from facesite.accounts import audit
from facesite.api.errors import refusing_duplicates
from facesite.api.fields import StrictSerializer, WordsField
from facesite.api.models import Scope
from facesite.errors import Refusal


class GroupSerializer(StrictSerializer, serializers.ModelSerializer):
    name = WordsField(max_length=100)

    class Meta:
        model = Group
        fields = ["id", "name"]


class _GroupView(generics.GenericAPIView):
    queryset = Group.objects.all()
    serializer_class = GroupSerializer

    def perform_create(self, serializer: Any) -> None:
        taken = Refusal("duplicate_name", _("Another group has this name."), 409)
        with refusing_duplicates(taken):
            group = serializer.save()
            others = Group.objects.exclude(pk=group.pk).values_list("name", flat=True)
            if group.name.casefold() in map(str.casefold, others):
                raise taken
            audit.record(self.request.auth, audit.Action.CHANGED_GROUP, detail=f"saved group {group.pk}")

    perform_update = perform_create


@extend_schema_view(
    get=extend_schema(operation_id="list_groups", summary="List groups"),
    post=extend_schema(operation_id="add_group", summary="Add a group"),
)
class Groups(_GroupView, generics.ListCreateAPIView):
    scopes = {"GET": Scope.READ_PEOPLE, "POST": Scope.WRITE_PEOPLE}


@extend_schema_view(
    get=extend_schema(operation_id="get_group", summary="Read a group"),
    patch=extend_schema(operation_id="rename_group", summary="Rename a group"),
    delete=extend_schema(operation_id="delete_group", summary="Delete a group, leaving its people"),
)
class OneGroup(_GroupView, generics.RetrieveUpdateDestroyAPIView):
    scopes = {"GET": Scope.READ_PEOPLE, "PATCH": Scope.WRITE_PEOPLE, "DELETE": Scope.WRITE_PEOPLE}
    http_method_names = ["get", "patch", "delete", "head", "options"]

    @transaction.atomic
    def perform_destroy(self, instance: Group) -> None:
        audit.record(self.request.auth, audit.Action.CHANGED_GROUP, detail=f"deleted group {instance.pk}")
        instance.delete()
