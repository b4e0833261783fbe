from django.urls import path

from devices.kiosks import screen, views

urlpatterns = [
    path("kiosks", views.kiosks, name="kiosks"),
    path("kiosks/<int:pk>", views.edit, name="edit-kiosk"),
    path("kiosks/<int:pk>/pair", views.pair, name="pair-kiosk"),
    path("kiosks/<int:pk>/here", views.use_here, name="use-as-kiosk"),
    path("kiosks/<int:pk>/revoke", views.revoke, name="revoke-kiosk"),
    path("people/<int:pk>/pin", views.person_pin, name="person-pin"),
    path("kiosk", screen.kiosk, name="kiosk"),
    path("kiosk/pair", screen.pair, name="kiosk-pairing"),
]
