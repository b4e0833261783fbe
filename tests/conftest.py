import os

import pytest
from django.test import Client
from hypothesis import HealthCheck, settings

from core.accounts.models import Account
from core.accounts.permissions import Role
from core.api.models import ApiKey, Scope
from core.jobs.runner import run_pending
from enrollment import captures
from enrollment.models import Consent
from enrollment.people import changes
from enrollment.people.models import Person
from tests.browser import open_browser  # noqa: F401
from tests.hub import hub  # noqa: F401
from tests.running import new_site, site  # noqa: F401
from tests.servers import postgres_server, redis_server  # noqa: F401

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def logged_in(db):
    """`logged_in(Role.OPERATOR)` is a client with that role."""

    def make(role):
        client = Client()
        account = Account.objects.get_or_create(username=role.name.lower(), role=role)[0]
        client.force_login(account, "django.contrib.auth.backends.ModelBackend")
        return client

    return make


@pytest.fixture
def administrator(logged_in):
    return logged_in(Role.ADMINISTRATOR)


@pytest.fixture
def operator(logged_in):
    return logged_in(Role.OPERATOR)


@pytest.fixture
def api(db):
    """A client with a key of every scope."""
    return Client(headers={"Authorization": f"Bearer {ApiKey.issue(name='tests', scopes=Scope.values)[1]}"})


@pytest.fixture
def enroll(db):
    """`enroll(name or person, *paths or bytes)` goes through the real tasks, and returns the person."""

    def make(person, *photos, replace=False):
        if isinstance(person, str):
            person = Person.objects.create(name=person)
            changes.record_consent(person, Consent.Route.OPERATOR)
        files = [photo if isinstance(photo, bytes) else photo.read_bytes() for photo in photos]
        captures.submit(person, [captures.Upload.of(file) for file in files], replace=replace)
        run_pending()
        person.refresh_from_db()
        return person

    return make


def pytest_sessionfinish(session):
    """CI has everything that a test can need, so there a skip is a fault."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FACESITE_TEST_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
