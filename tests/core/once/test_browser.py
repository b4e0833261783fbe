"""Repeats as a browser really makes them."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible, press
from tests.faces import HOPPER
from tests.running import PASSWORD

pytestmark = pytest.mark.long


@pytest.fixture
def page(site, open_browser):
    page = open_browser()
    site.set_up(page)
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def press_twice(page, name):
    """The first press reaches the server, and the second is made without its reply or its cookies."""
    held = []

    def hold_first_post(route):
        if route.request.method == "POST" and not held:
            cookies = page.context.cookies()
            held.append(route.fetch(max_redirects=0))
            page.context.clear_cookies()
            page.context.add_cookies(cookies)
            route.fulfill(status=204)  # which leaves the page as it is
        else:
            route.fallback()

    page.route("**/*", hold_first_post)
    with page.expect_response(lambda response: response.status == 204):
        press(page, name)
    page.unroute("**/*")
    press(page, name)


def names(site):
    return [person["name"] for person in site.api("GET", "people").json()["results"]]


def links_made(site, page):
    return page.request.get(f"{site.url}/settings/audit?action=invited_person").text().count("<bdi>Ada")


def secret_on(page):
    return page.locator(".secret").first.inner_text()


def test_forms_are_carried_out_once_unless_the_user_means_it(site, page):
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.goto(f"{site.url}/people/add")
    page.fill("[name=name]", "Ada")
    page.get_by_role("button", name="Save only").dblclick(delay=30)
    page.wait_for_url(re.compile(r"/people/\d+"))
    assert (names(site), len(posts)) == (["Ada"], 1)
    person = page.url

    press_twice(page, "Make an enrollment link")
    link = secret_on(page)
    page.reload()
    assert secret_on(page) == link and page.request.get(link).ok

    page.go_back()
    press(page, "Make an enrollment link")
    assert secret_on(page) != link

    page.goto(f"{site.url}/people/links")

    page.check("[name=everyone]")

    def download(pressing):
        with page.expect_download() as started:
            pressing(page, "Download CSV")
        return re.search(r'http[^"]+', started.value.path().read_text())[0]

    made = links_made(site, page)
    first = download(press_twice)
    assert page.request.get(first).ok and links_made(site, page) == made + 1
    assert page.request.get(download(press)).ok and not page.request.get(first).ok

    page.goto(f"{site.url}/settings/keys")
    page.fill("[name=name]", "Payroll")
    page.check("[name=scopes][value=identify]")
    page.press("[name=name]", "Enter")
    key = secret_on(page)
    page.reload()
    assert secret_on(page) == key
    expect(page.get_by_role("button", name="Revoke")).to_have_count(2)  # with the test's own

    keys, page = page, page.context.new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{person}/erase")
    press_twice(page, "Erase")
    expect(page.get_by_text("The person is erased.")).to_be_visible()
    keys.reload()
    expect(keys.get_by_text("has not been done again")).to_be_visible()
    assert_accessible(keys)

    press_twice(page, "Log out")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", PASSWORD)
    press_twice(page, "Log in")
    expect(page.get_by_role("button", name="Log out")).to_be_visible()


def test_after_a_lost_reply_an_enrollment_by_link_gives_its_result(site, open_browser):
    person = site.api("POST", "people", json={"name": "Grace Hopper", "consent": "in a test"}).json()["id"]
    phone = open_browser()
    link = site.api("POST", f"people/{person}/invitations").json()["url"]
    phone.goto(link)
    phone.click("#agree-to-upload")
    phone.set_input_files("#upload [name=image]", HOPPER)
    send = phone.locator("#upload button:not([type=button])")

    phone.route("**/captures", lambda route: route.fetch() and route.abort(), times=1)
    send.click()
    expect(phone.get_by_text("The server cannot be reached.")).to_be_visible()
    site.wait_until_idle()
    send.click()

    expect(phone.locator(".secret")).to_contain_text("/withdraw/")
    assert len(site.api("GET", f"people/{person}/captures").json()["results"]) == 1
    withdrawal = secret_on(phone)
    phone.goto(link)
    assert_accessible(phone)
    phone.get_by_role("link", name="See your result").click()
    assert secret_on(phone) == withdrawal

    phone.goto(withdrawal)
    phone.on("dialog", lambda dialog: dialog.accept())
    press_twice(phone, "Withdraw")
    expect(phone.get_by_role("heading")).to_contain_text("has been removed")
