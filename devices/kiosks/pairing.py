"""Giving a device a kiosk's secret, and taking it away. One device holds it at a time."""

import re
import secrets
from datetime import timedelta

from django.contrib.auth import logout
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from core.accounts import audit
from core.backup import removals
from core.tokens import digest, new_token
from devices.kiosks import attempts
from devices.kiosks.models import Kiosk, PairingCode

COOKIE = "facesite_kiosk"
COOKIE_LIFETIME = timedelta(days=400)  # the longest that browsers allow; each heartbeat renews it
# 49 bits: a thousand guesses a second for a code's whole life succeed once in a billion.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE_LENGTH = 10


@transaction.atomic
def new_code(kiosk: Kiosk, actor: object) -> str:
    """Makes a pairing code and cancels earlier ones. The paired device works until the code is used."""
    code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
    kiosk.pairing_codes.all().delete()
    PairingCode.objects.create(kiosk=kiosk, token_hash=digest(code))
    audit.record(actor, audit.Action.CHANGED_KIOSK, detail=f"made a pairing code for {kiosk}")
    return f"{code[:5]}-{code[5:]}"


@transaction.atomic
def redeem(typed: str) -> str | None:
    """The kiosk's secret, for a pairing code in any case and spacing, or for the secret itself."""
    if Kiosk.find(typed):
        return typed
    code = PairingCode.find(re.sub(r"[\W_]", "", typed).upper())
    return pair(code.kiosk, "pairing code") if code and code.spend() else None


@transaction.atomic
def pair(kiosk: Kiosk, actor: object) -> str:
    removals.KINDS["kiosk"].record(_locked(kiosk).token_hash)
    return _replace_secret(kiosk, actor, paired=True)


@transaction.atomic
def revoke(kiosk: Kiosk, actor: object) -> None:
    """Its queued visits are refused too."""
    count = _locked(kiosk).revocations + 1
    removals.KINDS["revocation"].record(f"{count} {lasting_name(kiosk)}")
    unpair(kiosk, actor, count)


def unpair(kiosk: Kiosk, actor: object, revocations: int) -> None:
    _replace_secret(kiosk, actor, paired=False)
    Kiosk.objects.filter(pk=kiosk.pk).update(revocations=revocations)


def lasting_name(kiosk: Kiosk) -> str:
    """Identifies a kiosk across restores, after which another kiosk may get the same id."""
    return f"{kiosk.pk} {kiosk.created_at.timestamp()}"


def _locked(kiosk: Kiosk) -> Kiosk:
    return get_object_or_404(Kiosk.objects.select_for_update(), pk=kiosk.pk)


def _replace_secret(kiosk: Kiosk, actor: object, *, paired: bool) -> str:
    token = new_token()
    attempts.close(kiosk.attempts.all())
    kiosk.pairing_codes.all().delete()
    Kiosk.objects.filter(pk=kiosk.pk).update(token_hash=digest(token), paired=paired, camera_down=False)
    audit.record(actor, audit.Action.CHANGED_KIOSK, detail=f"{'paired' if paired else 'revoked'} {kiosk}")
    return token


def become_kiosk(request: HttpRequest, token: str) -> HttpResponse:
    """From here on this browser holds the kiosk's secret and nothing else."""
    logout(request)
    response = redirect("kiosk")
    keep_secret(request, response, token)
    return response


def keep_secret(request: HttpRequest, response: HttpResponse, token: str) -> None:
    response.set_cookie(
        COOKIE,
        token,
        max_age=COOKIE_LIFETIME,
        secure=bool(request.is_secure()),
        httponly=True,
        samesite="Lax",
    )
