from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers

from attendance import places
from attendance.models import Place
from core.api.fields import StrictSerializer, WordsField
from core.api.models import Scope


class PlaceSerializer(StrictSerializer, serializers.ModelSerializer):
    name = WordsField(max_length=100)

    class Meta:
        model = Place
        fields = ["id", "name"]


@extend_schema_view(
    get=extend_schema(operation_id="list_places", summary="List places"),
    post=extend_schema(operation_id="add_place", summary="Add a place"),
)
class Places(generics.ListCreateAPIView):
    scopes = {"GET": Scope.READ_ATTENDANCE, "POST": Scope.WRITE_ATTENDANCE}
    queryset = Place.objects.all()
    serializer_class = PlaceSerializer

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = places.save(Place(), serializer.validated_data["name"], self.request.auth)
