"""Bodies that are an image and nothing else, as simple cameras and scripts send them."""

from typing import Any

from django.core.files.base import ContentFile
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from rest_framework.parsers import BaseParser, DataAndFiles


class ImageParser(BaseParser):
    """Views find the body in `request.FILES["image"]`, as they do for a multipart form."""

    media_type = "image/*"

    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        return DataAndFiles(QueryDict(), MultiValueDict({"image": [ContentFile(stream.read())]}))


class BytesParser(ImageParser):
    media_type = "application/octet-stream"
