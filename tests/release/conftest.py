"""Each released site is filled once in a run, and only if a test asks for it."""

import threading
from contextlib import closing, contextmanager

import pytest

from tests.integrations.webhooks.receiver import Receiver
from tests.release.filling import FilledSite
from tests.release.installing import released_program
from tests.running import RunningSite, create_database
from tests.servers import PG_CTL, Postgres


@contextmanager
def filled(folder, database_url):
    with closing(RunningSite(folder, FACESITE_DATABASE_URL=database_url)) as site, Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        site.program = released_program()
        yield FilledSite(site, receiver)
        receiver.shutdown()


@pytest.fixture(scope="package")
def postgresql():
    if not PG_CTL:
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="package")
def released_on_sqlite(tmp_path_factory):
    with filled(tmp_path_factory.mktemp("released"), "") as site:
        yield site


@pytest.fixture(scope="package")
def released_on_postgresql(tmp_path_factory, postgresql):
    with filled(tmp_path_factory.mktemp("released"), create_database(postgresql.url)) as site:
        yield site
