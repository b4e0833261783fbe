import pytest
from django.test import Client

from core.accounts.models import Account
from tests.running import PASSWORD


@pytest.fixture
def root(db):
    """An administrator with a real password."""
    return Account.objects.create_superuser("Root", PASSWORD)


@pytest.fixture
def log_in(db):
    def attempt(name, password=PASSWORD, **headers):
        return Client().post("/login", {"username": name, "password": password}, **headers)

    return attempt
