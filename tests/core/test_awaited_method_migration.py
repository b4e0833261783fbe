from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from core.accounts import audit
from core.models import Site


@pytest.mark.parametrize(
    ("method", "audited", "awaited"),
    [("lbph", "site", "sface"), ("lbph", "method lbph", ""), ("sface", "site", ""), ("", "site", "")],
)
def test_only_a_site_that_fell_back_to_lbph_waits_for_sface(db, method, audited, awaited):
    Site.change(method=method)
    audit.record("admin", audit.Action.CHANGED_SETTINGS, detail=audited)

    import_module("core.migrations.0003_awaited_method").await_sface(apps, connection.schema_editor())

    assert Site.load().awaited_method == awaited
