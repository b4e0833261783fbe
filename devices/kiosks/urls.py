from django.urls import path

from devices.kiosks import review_views, screen, views

urlpatterns = [
    path("kiosks", views.kiosks, name="kiosks"),
    path("kiosks/<int:pk>", views.edit, name="edit-kiosk"),
    path("kiosks/<int:pk>/pair", views.pair, name="pair-kiosk"),
    path("kiosks/<int:pk>/here", views.use_here, name="use-as-kiosk"),
    path("kiosks/<int:pk>/revoke", views.revoke, name="revoke-kiosk"),
    path("review", review_views.to_review, name="to-review"),
    path("review/<int:pk>", review_views.decide, name="decide-review"),
    path("review/<int:pk>/strip", review_views.strip, name="review-strip"),
    path("people/<int:pk>/pin", views.person_pin, name="person-pin"),
    path("kiosk", screen.kiosk, name="kiosk"),
    path("kiosk/pair", screen.pair, name="kiosk-pairing"),
]
