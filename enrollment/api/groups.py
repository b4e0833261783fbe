from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers

from core.api.fields import StrictSerializer, WordsField
from core.api.models import Scope
from enrollment.people import groups
from enrollment.people.filters import visible_groups
from enrollment.people.models import Group


class GroupSerializer(StrictSerializer, serializers.ModelSerializer):
    name = WordsField(max_length=100)

    class Meta:
        model = Group
        fields = ["id", "name"]


class _GroupView(generics.GenericAPIView):
    queryset = Group.objects.none()
    serializer_class = GroupSerializer

    def get_queryset(self) -> Any:
        return visible_groups(self.request)

    def perform_create(self, serializer: Any) -> None:
        group = serializer.instance or Group()
        name = serializer.validated_data.get("name", group.name)
        serializer.instance = groups.save(group, name, self.request.auth)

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
    delete=extend_schema(
        operation_id="delete_group",
        summary="Delete a group, leaving its people",
        description="A group with a past is archived: it leaves the lists, and its past marks stay.",
    ),
)
class OneGroup(_GroupView, generics.RetrieveUpdateDestroyAPIView):
    scopes = {"GET": Scope.READ_PEOPLE, "PATCH": Scope.WRITE_PEOPLE, "DELETE": Scope.WRITE_PEOPLE}
    http_method_names = ["get", "patch", "delete", "head", "options"]

    def perform_destroy(self, instance: Group) -> None:
        groups.remove(instance, self.request.auth)
