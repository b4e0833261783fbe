import pytest

from core.jobs.runner import run_next
from integrations.mqtt import subscription
from integrations.mqtt.models import Broker
from integrations.mqtt.tasks import publish_to_broker
from tests.integrations.mqtt.mosquitto import MOSQUITTO, Mosquitto


@pytest.fixture
def new_mosquitto(tmp_path):
    if not MOSQUITTO:
        pytest.skip("Mosquitto is not installed")
    started = []

    def make():
        started.append(Mosquitto(tmp_path / f"mosquitto-{len(started)}"))
        return started[-1]

    yield make
    for one in started:
        one.close()


@pytest.fixture
def mosquitto(db, new_mosquitto):
    """The site publishes to it."""
    subscription.use(**(made := new_mosquitto()).settings)
    return made


def work():
    while run_next():
        pass


def next_round():
    """The periodic run, once any rest after a failure is over."""
    Broker.objects.update(tried_at=None)
    publish_to_broker()
