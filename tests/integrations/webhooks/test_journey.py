import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.browser import assert_accessible, press
from tests.faces import HOPPER
from tests.running import wait_for


@pytest.mark.long
def test_an_https_receiver_is_served_by_the_redis_worker(
    new_site, redis_server, receiver, open_browser, tmp_path
):
    receiver.use_https(tmp_path / "authority.pem")
    site, page = new_site(FACESITE_REDIS_URL=redis_server.url).start(), open_browser()
    site.start_worker(
        "--concurrency", "1", SSL_CERT_FILE=str(tmp_path / "authority.pem")
    )  # it alone trusts it
    site.set_up(page)
    page.goto(f"{site.url}/settings/webhooks")
    page.fill("[name=url]", receiver.url)
    press(page, "Add")
    secret = page.locator(".secret").text_content()

    receiver.answer(410)
    site.enroll("Grace Hopper", HOPPER)
    expect(page.get_by_text("1 event failed and has not arrived.")).to_be_visible()
    page.goto(f"{site.url}/settings/webhooks")
    expect(page.get_by_text("1 event failed")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="See the webhook").click()
    assert_accessible(page)

    receiver.answer(204)
    page.check("[name=active]")
    press(page, "Save")
    press(page, "Send the failed ones again")
    wait_for(lambda: len(receiver.received) == 2, what="the second delivery")
    expect(page.locator("#deliveries .badge")).to_have_text(["Delivered", "Failed"])
    first, second = (Webhook(secret).verify(body, headers) for _path, headers, body in receiver.received)
    assert first == second and first["data"]["person"]["name"] == "Grace Hopper"
    page.goto(f"{site.url}/settings/webhooks")
    expect(page.locator("main .badge")).to_have_text("Delivered")
    expect(page.get_by_text("410 Gone")).to_have_count(0)
