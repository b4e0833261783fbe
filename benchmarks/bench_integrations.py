"""MQTT against a Mosquitto on loopback with TLS, and CompreFace's calls over HTTP, for 1 and 2,000 people."""

import json
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial

import requests

from benchmarks.harness import Row, interleave, time_row, timer
from benchmarks.sites import new_site
from tests.faces import HOPPER
from tests.integrations.mqtt.mosquitto import Mosquitto
from tests.running import RunningSite

ROUNDS = 5


def run() -> Iterator[Row]:
    for people in (1, 2000):
        with new_site(people) as site, closing(Mosquitto(site.folder / "broker")) as broker:
            script = f"from {__name__} import time_publishing; time_publishing({broker.tls_settings!r})"
            times = json.loads(site.command("shell", "-c", script).stdout.splitlines()[-1])
            yield from (time_row(f"MQTT, {people:,} people: {work}", each) for work, each in times.items())
            yield from _compreface(site.start(), f"CompreFace's API, {people:,} people")


def time_publishing(settings: dict[str, object]) -> None:
    """In the site's process. Each time ends when the broker has acknowledged everything."""
    from django.utils import timezone

    from attendance import check_ins
    from enrollment.people.models import Person
    from integrations.mqtt import subscription
    from integrations.mqtt.models import Broker, Retained
    from integrations.mqtt.tasks import publish_to_broker

    publish, person = timer(publish_to_broker, time.perf_counter), Person.objects.earliest("pk")

    def announce() -> float:
        subscription.remove()
        publish_to_broker()
        subscription.use(False, **settings)
        return publish()

    def check_in() -> float:
        check_ins.add(person, "in", timezone.now(), "benchmark", "benchmark")
        return publish()

    def read_back() -> float:
        Broker.objects.update(compared_at=None)
        return publish()

    work = {"announce all": announce, "one check-in": check_in, "read back": read_back, "no change": publish}
    times = interleave(*work.values(), rounds=ROUNDS)
    assert not Broker.objects.get().problem and Retained.objects.count() == 2 * Person.objects.count()
    subscription.remove()
    publish_to_broker()
    print(json.dumps(dict(zip(work, times, strict=True))))


def _compreface(site: RunningSite, title: str) -> Iterator[Row]:
    site.wait_until_idle()

    def post(path: str) -> requests.Response:
        reply: requests.Response = site.api("POST", path, files={"file": HOPPER.read_bytes()})
        reply.raise_for_status()
        return reply

    for work, path in (("add an example", "faces?subject=Grace"), ("recognize", "recognize")):
        [times] = interleave(timer(partial(post, f"recognition/{path}"), time.perf_counter))
        yield time_row(f"{title}: {work}", times)
    assert post("recognition/recognize").json()["result"][0]["subjects"][0]["similarity"] >= 0.9
