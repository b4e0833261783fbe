"""Someone at a running site's pages, without a browser."""

import requests

from tests.running import PASSWORD


class Visitor(requests.Session):
    def __init__(self, site):
        super().__init__()
        self.trust_env, self.site = False, site

    def open(self, path, **query):
        reply = self.get(self.site.url + path, params=query)
        reply.raise_for_status()
        return reply

    def submit(self, path, form=None, **options):
        if "facesite_csrf" not in self.cookies:
            self.open("/login")
        headers = {"X-CSRFToken": self.cookies["facesite_csrf"]}
        reply = self.post(self.site.url + path, form, headers=headers, **options)
        reply.raise_for_status()
        return reply

    def set_up(self, time_zone="UTC"):
        """Become the first administrator."""
        form = {"username": "admin", "password1": PASSWORD, "password2": PASSWORD, "time_zone": time_zone}
        self.submit(self.site.setup_link.removeprefix(self.site.url), form)
        return self

    def set_password(self, path):
        return self.submit(path, {"new_password1": PASSWORD, "new_password2": PASSWORD})

    def log_in(self, username):
        """Whether it worked."""
        return "/login" not in self.submit("/login", {"username": username, "password": PASSWORD}).url
