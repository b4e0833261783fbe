from tests.faces import HOPPER
from tests.running import wait_for


def test_with_redis_a_separate_worker_does_the_work(new_site, redis_server):
    site = new_site(FACESITE_REDIS_URL=redis_server.url).start()
    site.enroll("Grace Hopper", HOPPER, wait=False)
    assert site.names_in(HOPPER) == [None]
    assert site.health().items() >= {"status": "degraded", "worker": "down", "pending_jobs": 1}.items()

    site.start_worker("--concurrency", "1")
    site.wait_until_idle()

    assert site.names_in(HOPPER) == ["Grace Hopper"]
    wait_for(lambda: site.health()["status"] == "ok")
