from django.urls import path

from devices.kiosks.api import views

urlpatterns = [
    path("kiosk/attempts", views.Attempts.as_view(), name="api-kiosk-attempts"),
    path("kiosk/attempts/<uuid:pk>/frames", views.Frames.as_view(), name="api-kiosk-frames"),
    path("kiosk/presence", views.Presence.as_view(), name="api-kiosk-presence"),
    path("kiosk/pin", views.PinCheckIn.as_view(), name="api-kiosk-pin"),
    path("kiosk/undo", views.Undo.as_view(), name="api-kiosk-undo"),
    path("kiosk/swap", views.Swap.as_view(), name="api-kiosk-swap"),
    path("kiosk/visits", views.Visits.as_view(), name="api-kiosk-visits"),
    path("kiosk/heartbeat", views.Heartbeat.as_view(), name="api-kiosk-heartbeat"),
]
