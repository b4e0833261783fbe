"""The administrator's page about the broker."""

from contextlib import closing

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from integrations.mqtt import subscription
from integrations.mqtt.forms import BrokerForm
from integrations.mqtt.models import Broker, Problem


@needs(Can.MANAGE_SETTINGS)
def mqtt(request: AccountRequest) -> HttpResponse:
    form = BrokerForm(request.POST or None)
    if not form.is_valid():
        context = {
            "form": form,
            "broker": Broker.in_use(),
            "waiting": subscription.waiting_events().count(),
            "uncleared": Broker.objects.filter(retired=True).exclude(problem=""),
        }
        return render(request, "mqtt/settings.html", context)
    with transaction.atomic():
        broker = subscription.use(**form.cleaned_data)
        audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail="MQTT")
    messages.success(request, _("Saved."))
    if "test" in request.POST:
        _test(request, broker)
    return redirect("mqtt")


@needs(Can.MANAGE_SETTINGS)
@require_POST
@transaction.atomic
def remove(request: AccountRequest) -> HttpResponse:
    if "give-up" in request.POST:
        Broker.objects.filter(retired=True).exclude(problem="").delete()
        detail = "gave up clearing an earlier MQTT broker"
    else:
        subscription.remove()
        detail = "removed the MQTT broker"
    audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail=detail)
    return redirect("mqtt")


def _test(request: AccountRequest, broker: Broker) -> None:
    from integrations.mqtt.connection import Connection, NotPublished  # few sites need its library

    topic = f"{broker.prefix}/test"
    try:
        with closing(Connection(broker)) as connection:
            if not all(connection.publish([(topic, b"{}")])):
                raise NotPublished(Problem.REFUSED)
    except NotPublished as failure:
        messages.error(request, failure.problem.label)
    else:
        messages.success(request, _("The broker took a test message on %(topic)s.") % {"topic": topic})
