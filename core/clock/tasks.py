from datetime import timedelta

from django.apps import apps
from django.contrib.sessions.models import Session
from django.utils.translation import gettext_lazy as _

from core.accounts.sessions import unexpired
from core.clock import trust
from core.clock.deadlines import recent
from core.jobs.queue import every
from core.models import OneUseLink


@every(timedelta(hours=1), _("Removing expired logins and links"))
def clear_sessions() -> None:
    """This includes those that a wrong clock dated far ahead, which would start to work one day."""
    if not trust.is_trusted():
        return
    Session.objects.exclude(unexpired()).delete()
    for model in apps.get_models():
        if issubclass(model, OneUseLink):
            model._default_manager.exclude(created_at__range=recent(model.lifetime)).delete()
