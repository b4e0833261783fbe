"""Sessions under a hash of their key, so that a copy of the database logs nobody in."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.backends import db
from django.db.models import Q
from django.utils import timezone

from core.tokens import digest


def unexpired() -> Q:
    """Matches valid sessions.

    One that expires implausibly late was made under a wrong clock, and is not valid.
    """
    now, lifetime = timezone.now(), timedelta(seconds=settings.SESSION_COOKIE_AGE)
    return Q(expire_date__gt=now, expire_date__lt=now + 2 * lifetime)


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        if row := self._rows(self.session_key).filter(unexpired()).first():
            return self.decode(row.session_data)
        self.flush()  # a key that the client made up must not become a session's
        return {}

    def exists(self, session_key: str) -> bool:
        return self._rows(session_key).exists()

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        row = super().create_model_instance(data)
        row.session_key = _stored(row.session_key)
        return row

    def delete(self, session_key: str | None = None) -> None:
        # Checked first, since a DELETE takes SQLite's write lock.
        if (rows := self._rows(session_key or self.session_key)).exists():
            rows.delete()

    def _rows(self, session_key: str | None) -> Any:
        return self.model._default_manager.filter(session_key=_stored(session_key or ""))


def _stored(session_key: str) -> str:
    return digest(session_key)[:40]  # Django's column holds 40 characters
