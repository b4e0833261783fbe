import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from django.db import connection
from django.test import Client

from core.accounts.models import Account
from tests.running import PASSWORD


class Form:
    """A form on a page that a browser has loaded."""

    def __init__(self, browser, page, fields=None, action=None):
        token = re.search(r'name="csrf-token" content="(\w+)"', browser.get(page).text)[1]
        self.browser, self.action = browser, action or page
        self.fields = {"csrfmiddlewaretoken": token, **(fields or {})}

    def send(self, browser=None, **changes):
        return (browser or self.browser).post(self.action, self.fields | changes)

    def send_and_lose_reply(self):
        return self.send(copy_of(self.browser))

    def send_at_once(self, times=4):
        return at_once(self.send_and_lose_reply, times)


def at_once(function, times):
    def alone(_):
        try:
            return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(alone, range(times)))


def new_browser():
    return Client(enforce_csrf_checks=True, raise_request_exception=False)


def copy_of(browser):
    copy = new_browser()
    copy.cookies = deepcopy(browser.cookies)
    return copy


@pytest.fixture
def browser(transactional_db):
    """An administrator's. Transactions are real, because a commit is what makes a request an action."""
    browser = new_browser()
    browser.force_login(
        Account.objects.create_superuser("root", PASSWORD), "django.contrib.auth.backends.ModelBackend"
    )
    return browser
