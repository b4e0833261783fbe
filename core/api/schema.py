"""The OpenAPI document. Views describe their own success; what all calls share is added here."""

from functools import cache
from importlib.metadata import version
from typing import Any

from django.utils import translation
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator

from core.api.access import KeyAuthentication
from core.api.models import ApiKey

ERRORS = {
    "4XX": "The request was refused, and nothing was changed.",
    "503": "The server is busy or its database is away. Try again after `Retry-After` seconds.",
}
ERROR = {
    "type": "object",
    "required": ["code", "detail"],
    "properties": {
        "code": {"type": "string", "description": "A stable word, for programs."},
        "detail": {"type": "string", "description": "A sentence, for people."},
    },
}


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    match_subclasses = True

    def __init__(self, target: KeyAuthentication) -> None:
        super().__init__(target)
        self.name = target.model.__name__

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}

    def get_security_requirement(self, auto_schema: Any) -> dict[Any, list[str]]:
        is_key = self.target.model is ApiKey
        return {self.name: [auto_schema.view.scopes[auto_schema.method].value] if is_key else []}


@cache
def document() -> dict[str, Any]:
    with translation.override("en"):
        found = SchemaGenerator().get_schema(public=True)
    found["info"]["version"] = version("facesite")
    found["components"]["schemas"]["Error"] = ERROR
    for operations in found["paths"].values():
        for operation in operations.values():
            _complete(operation)
    return found


def _complete(operation: dict[str, Any]) -> None:
    error = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    operation["responses"] |= {
        code: {"description": words, "content": error} for code, words in ERRORS.items()
    }
    operation["security"] = [way for way in operation["security"] if way]
    for scope in operation["security"][0].get(ApiKey.__name__, ()):
        operation["description"] = f"{operation.get('description', '')}\n\nScope: `{scope}`".strip()
    body = operation.get("requestBody", {})
    if json := body.get("content", {}).get("application/json"):
        body["content"] = {"application/json": json}
