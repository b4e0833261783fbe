from typing import TYPE_CHECKING

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from core.accounts.access import needs, public
from core.accounts.permissions import Can
from core.serving.lan import state
from core.web.reach import public_url

if TYPE_CHECKING:
    from core.serving.lan.network import Network


@public
def trust(request: HttpRequest) -> HttpResponse:
    return render(request, "lan/trust.html", {"authority": _network().authority})


@public
def authority(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_network().authority.der, content_type="application/x-x509-ca-cert")


@needs(Can.WATCH_SITE)
def address(request: HttpRequest) -> HttpResponse:
    network, place = _network(), state.load()
    if request.method == "POST":
        state.save(state.Place(place.url, left_out=place.left_out, accepted=place.left_out))
        return redirect("home")
    context = {"place": place, "url": public_url(), "authority": network.authority}
    return render(request, "lan/address.html", context)


@needs(Can.MANAGE_SETTINGS)
@require_POST
def replace_authority(request: HttpRequest) -> HttpResponse:
    _network().refresh(replacing=request.POST.get("fingerprint", ""))
    return redirect("address")


def _network() -> "Network":
    """These pages exist only with --lan."""
    if not state.network:
        raise Http404
    return state.network
