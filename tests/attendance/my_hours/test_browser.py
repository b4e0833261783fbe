from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser import PHONE, assert_accessible, press
from tests.integrations.mail.conftest import new_mailbox  # noqa: F401

pytestmark = pytest.mark.long


def test_a_person_gets_their_link_by_mail_and_their_requests_are_decided(site, open_browser, new_mailbox):  # noqa: F811
    office, mailbox, today = open_browser(), new_mailbox(), datetime.now(UTC).date()
    yesterday, next_week = today - timedelta(days=1), today + timedelta(days=7)
    site.set_up(office)
    person = site.enroll("Zoë <b>Núñez</b>", wait=False)
    site.api("PATCH", f"people/{person}", json={"email": "zoe@example.org"}).raise_for_status()
    shift = {"name": "Days", "person": person, "weekdays": [1, 2, 3, 4, 5, 6, 7], "from": str(yesterday)}
    site.api("POST", "shifts", json=shift | {"start": "09:00", "end": "17:00"}).raise_for_status()
    arrival = {"person": person, "direction": "in", "at": f"{yesterday}T09:00:00Z", "reason": "A test"}
    site.api("POST", "check-ins", json=arrival).raise_for_status()

    office.goto(f"{site.url}/settings/mail")
    office.get_by_label("SMTP server").fill("127.0.0.1")
    office.get_by_label("Port", exact=True).fill(str(mailbox.port))
    office.get_by_label("Encryption").select_option("None")
    office.get_by_label("Sender's address").fill("door@example.org")
    press(office, "Save and send a test")
    expect(office.get_by_text("The server took a test message")).to_be_visible()
    assert_accessible(office)
    mailbox.refusals["zoe@example.org"] = "552 Mailbox full"
    office.get_by_role("link", name="Send links").click()
    office.once("dialog", lambda question: question.accept())
    press(office, "Send My hours links")
    expect(office.get_by_text("552 Mailbox full")).to_be_visible()
    assert_accessible(office)
    mailbox.refusals.clear()
    press(office, "Try again")
    expect(office.get_by_text("Sent", exact=True)).to_be_visible()
    link = mailbox.last_link().partition("?")[0]

    phone, referers = office.context.browser.new_page(viewport=PHONE), []
    phone.on("request", lambda request: referers.append(request.headers.get("referer", "")))
    phone.goto(link)
    phone.get_by_role("link", name="An entry is missing").first.click()
    phone.get_by_label("Date").fill(str(yesterday))
    phone.get_by_label("I left at").fill("17:15")
    phone.get_by_label("What happened?").fill("Forgot to check out")
    assert_accessible(phone)
    press(phone, "Send the request")
    phone.get_by_role("link", name="Ask for leave").click()
    phone.get_by_label("First day").fill(str(next_week))
    phone.get_by_label("Part of the day").select_option("Second half of the day")
    press(phone, "Send the request")
    expect(phone.get_by_text("Waiting for an answer")).to_have_count(2)

    office.goto(f"{site.url}/attention")
    office.get_by_role("link", name="Decide").click()
    office.get_by_label("Answer").first.press("Enter")
    assert_accessible(office)
    for left in (1, 0):
        office.get_by_role("button", name="Approve").first.click()
        expect(office.get_by_role("button", name="Approve")).to_have_count(left)
    office.goto(f"{site.url}/people/{person}/excused-days")
    expect(office.get_by_role("cell", name="Second half of the day")).to_be_visible()

    phone.goto(f"{link}?month={yesterday:%Y-%m}")
    expect(phone.get_by_text("Approved", exact=True)).to_have_count(2)
    expect(phone.get_by_role("definition").first).to_have_text("8:15")
    assert_accessible(phone)
    token = link.rpartition("/")[2]
    assert any(referers)
    assert token not in "".join(referers) + site.console
    assert "Traceback" not in site.console
