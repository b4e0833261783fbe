import re
from base64 import b64encode

import pytest
from django.test import Client

from core.accounts.models import AuditEntry
from core.accounts.permissions import Role
from core.api.models import ApiKey, Scope
from core.api.schema import document
from core.tokens import TOKEN_PATTERN
from tests.core.api.calls import JSON, error_of, with_scopes


def calls_with_scopes():
    for path, operations in document()["paths"].items():
        for method, operation in operations.items():
            for scope in operation["security"][0].get("ApiKey", ()):
                yield method.upper(), re.sub(r"\{\w+\}", "1", path), scope


def test_each_call_needs_its_own_scope_and_no_other(db, administrator):
    only = {scope: with_scopes(scope) for scope in Scope.values}
    all_but = {scope: with_scopes(*set(Scope.values) - {scope}) for scope in Scope.values}
    calls = list(calls_with_scopes())
    assert len(calls) >= 20
    for method, path, scope in calls:
        assert error_of(Client().generic(method, path)) == (401, "not_authenticated")
        assert administrator.generic(method, path).status_code == 401
        assert error_of(all_but[scope].generic(method, path)) == (403, "permission_denied")
        assert only[scope].generic(method, path).status_code not in (401, 403)


def test_a_key_is_shown_once_and_stops_when_revoked(administrator):
    page = administrator.post("/settings/keys", {"name": "Payroll", "scopes": [Scope.READ_PEOPLE]})
    secret = TOKEN_PATTERN.search(page.text)[0]
    caller = Client(headers={"Authorization": f"Bearer {secret}"})
    assert caller.get("/api/v1/people").status_code == 200
    assert caller.get("/api/v1/history").status_code == 403
    assert secret not in administrator.get("/settings/keys").text + str(list(ApiKey.objects.values()))

    administrator.post(f"/settings/keys/{ApiKey.objects.get().pk}/revoke")
    assert error_of(caller.get("/api/v1/people")) == (401, "authentication_failed")
    assert AuditEntry.objects.filter(action="changed_key").count() == 2


def test_only_administrators_make_keys(operator):
    assert operator.post("/settings/keys", {"name": "Mine", "scopes": Scope.values}).status_code == 403
    assert not ApiKey.objects.exists()


def test_the_document_needs_a_login_or_a_key(logged_in):
    assert error_of(Client().get("/api/v1/openapi.json")) == (401, "not_authenticated")
    assert Client().get("/api-docs").status_code == 302
    for client in (logged_in(Role.VIEWER), with_scopes(Scope.IDENTIFY)):
        assert "/api/v1/identify" in client.get("/api/v1/openapi.json").json()["paths"]


@pytest.mark.parametrize(
    ("method", "path", "body", "error"),
    [
        ("GET", "nothing", "", (404, "not_found")),
        ("GET", "people/", "", (404, "not_found")),
        ("GET", f"people/{10**30}", "", (404, "not_found")),
        ("PUT", "groups/1", "{}", (405, "method_not_allowed")),
        ("POST", "people", "{", (400, "parse_error")),
        ("POST", "people", "deep", (400, "parse_error")),
        ("POST", "people", "[]", (400, "invalid")),
        ("POST", "identify", "{}", (415, "unsupported_media_type")),
        ("GET", "people?limit=0", "", (400, "invalid")),
        ("GET", "people?reference=", "", (400, "invalid")),
        ("GET", "people?group=x", "", (400, "invalid")),
        ("GET", f"people?cursor={b64encode(b'p=x').decode()}", "", (404, "not_found")),
        ("GET", f"history?cursor={b64encode(b'p=x').decode()}", "", (404, "not_found")),
        ("GET", "history?since=2030-01-01T09:00", "", (400, "invalid")),
        ("GET", "history?since=2030-01-01T00:00+05:00", "", (400, "invalid")),
    ],
)
def test_every_error_has_one_shape(api, method, path, body, error):
    body = "[" * 100_000 if body == "deep" else body
    assert error_of(api.generic(method, f"/api/v1/{path}", body, JSON)) == error
