import django_filters
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers

from core.api.fields import NamedSerializer
from core.api.filters import MomentFilter
from core.api.models import Scope
from core.api.paging import Pagination
from enrollment.people.filters import AboutPeople, ByIds
from recognition.models import Recognition


class RecognitionSerializer(serializers.ModelSerializer):
    person = NamedSerializer(allow_null=True)
    stream = serializers.SerializerMethodField(help_text="The name of the live stream or the video file.")

    class Meta:
        model = Recognition
        fields = read_only_fields = [
            *("id", "at", "last_seen_at", "source", "source_name", "stream", "method", "result", "problem"),
            *("person", "distance", "threshold", "yaw", "marked_wrong"),
        ]

    def get_stream(self, entry: Recognition) -> str:
        return entry.stream_for(self.context["request"].auth)


class HistoryFilter(ByIds, AboutPeople):
    since = MomentFilter("at", "gte", label="From this moment.")
    before = MomentFilter("at", "lt", label="Up to, but without, this moment.")
    source = django_filters.ChoiceFilter(choices=Recognition.Source.choices)
    result = django_filters.ChoiceFilter(choices=Recognition.Result.choices)


class LatestFirst(Pagination):
    ordering = "-at"  # each filter has an index that ends with it


@extend_schema_view(get=extend_schema(operation_id="list_history", summary="List recognitions, newest first"))
class History(generics.ListAPIView):
    scopes = {"GET": Scope.READ_HISTORY}
    queryset = Recognition.objects.defer("crop").select_related("person")
    serializer_class = RecognitionSerializer
    filterset_class = HistoryFilter
    pagination_class = LatestFirst
