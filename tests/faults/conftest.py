import pytest

from tests.faults.deployment import Deployment


@pytest.fixture
def one_machine(new_site):
    return Deployment(new_site(FACESITE_DATABASE_URL=""))


@pytest.fixture
def many_machines(new_site, postgres_server, redis_server):
    return Deployment(
        new_site(FACESITE_DATABASE_URL=postgres_server.url, FACESITE_REDIS_URL=redis_server.url)
    )


@pytest.fixture(params=["one_machine", "many_machines"])
def deployment(request):
    return request.getfixturevalue(request.param)
