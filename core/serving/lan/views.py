from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from core.accounts.access import needs, public
from core.accounts.permissions import Can
from core.serving.lan import state


@public
def trust(request: HttpRequest) -> HttpResponse:
    if not state.authority:
        raise Http404
    return render(request, "lan/trust.html", {"authority": state.authority})


@public
def authority(request: HttpRequest) -> HttpResponse:
    if not state.authority:
        raise Http404
    return HttpResponse(state.authority.der, content_type="application/x-x509-ca-cert")


@needs(Can.WATCH_SITE)
def address(request: HttpRequest) -> HttpResponse:
    if not state.authority:
        raise Http404
    place = state.load()
    if request.method == "POST":
        state.save(state.Place(place.url))
        return redirect("home")
    return render(request, "lan/address.html", {"place": place, "url": settings.PUBLIC_URL})
