"""The administrator's pages about webhooks."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.paging import paginate
from integrations.webhooks import tasks
from integrations.webhooks.models import TEST_EVENT, USUAL_EVENTS, Delivery, Event, Webhook, new_secret

MOST_SENT_AGAIN = 200  # at one press, since check-ins wait meanwhile


class WebhookForm(forms.ModelForm):
    events = forms.MultipleChoiceField(
        label=_("When"), choices=Event.choices, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Webhook
        fields = ["url", "events", "active"]
        widgets = {"url": forms.URLInput({"placeholder": "https://"})}
        help_texts = {"url": _("Names and times are sent here, never faces. Use https outside your network.")}


@needs(Can.MANAGE_SETTINGS)
def webhooks(request: AccountRequest) -> HttpResponse:
    form = WebhookForm(request.POST or None, initial={"events": USUAL_EVENTS})
    del form.fields["active"]
    if form.is_valid():
        with transaction.atomic():
            made = form.save()
            _audit(request, "made", made)
        return redirect(made)
    listed = [
        (webhook, _state(webhook), webhook.deliveries.lost().count()) for webhook in Webhook.objects.all()
    ]
    return render(request, "webhooks/list.html", {"form": form, "webhooks": listed})


@needs(Can.MANAGE_SETTINGS)
def one_webhook(request: AccountRequest, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook.objects, pk=pk)
    form = WebhookForm(request.POST or None, instance=webhook)
    if form.is_valid():
        with transaction.atomic():
            Webhook.objects.filter(pk=pk).update(rests_until=timezone.now(), gone=False, **form.cleaned_data)
            _audit(request, "changed", webhook)
        messages.success(request, _("Saved."))
        return redirect(webhook)
    page = paginate(request, webhook.deliveries.select_related("person").order_by("-id"))
    context = {"form": form, "webhook": webhook, "page": page, "lost": webhook.deliveries.lost().count()}
    return render(request, "webhooks/webhook.html", context)


@needs(Can.MANAGE_SETTINGS)
@require_POST
@transaction.atomic
def act(request: AccountRequest, pk: int) -> HttpResponse:
    webhook = get_object_or_404(Webhook.objects, pk=pk)
    if "delete" in request.POST:
        _audit(request, "deleted", webhook)
        webhook.delete()
        return redirect("webhooks")
    if "new-secret" in request.POST:
        Webhook.objects.filter(pk=pk).update(secret=new_secret())
        _audit(request, "replaced the secret of", webhook)
        messages.success(request, _("The secret is new. Give it to the receiver."))
    elif "lost" in request.POST:
        for delivery in webhook.deliveries.lost().order_by("id")[:MOST_SENT_AGAIN]:
            tasks.send_again(delivery)
    else:
        tasks.announce(webhook, TEST_EVENT)
    return redirect(webhook)


@needs(Can.MANAGE_SETTINGS)
@require_POST
def send_again(request: AccountRequest, pk: int) -> HttpResponse:
    delivery = get_object_or_404(Delivery, pk=pk, webhook__carrier="")
    tasks.send_again(delivery)
    return redirect("webhook", delivery.webhook_id)


def _state(webhook: Webhook) -> str | None:
    """Waiting while any delivery is, and otherwise the state of the latest."""
    states = webhook.deliveries.order_by("-id").values_list("state", flat=True)
    return states.filter(state=Delivery.State.WAITING).first() or states.first()


def _audit(request: AccountRequest, verb: str, webhook: Webhook) -> None:
    audit.record(request.user, audit.Action.CHANGED_WEBHOOK, detail=f"{verb} {webhook}")
