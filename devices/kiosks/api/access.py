from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from core.api.access import KeyAuthentication
from core.models import Secret
from devices.kiosks.models import Kiosk
from devices.kiosks.pairing import COOKIE


class KioskAuthentication(KeyAuthentication):
    """A kiosk's secret, from `facesite create_kiosk`."""

    model = Kiosk

    def authenticate(self, request: Request) -> tuple[None, Secret] | None:
        # The kiosk page's secret is in a cookie. No other site can make a browser add this header to it.
        if "X-Kiosk-Page" in request.headers:
            kiosk = Kiosk.find(request.COOKIES.get(COOKIE, ""))
            return (None, kiosk) if kiosk else None
        return super().authenticate(request)


class IsKiosk(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, Kiosk)


class KioskView(APIView):
    authentication_classes = [KioskAuthentication]
    permission_classes = [IsKiosk]

    @property
    def kiosk(self) -> Kiosk:
        assert isinstance(self.request.auth, Kiosk)
        return self.request.auth
