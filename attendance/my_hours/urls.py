from django.urls import path

from attendance.my_hours import office_views, views

urlpatterns = [
    path("my-hours/<token>", views.my_hours, name="my-hours"),
    path("my-hours/<token>/correction", views.ask_for_correction, name="ask-for-correction"),
    path("my-hours/<token>/leave", views.ask_for_leave, name="ask-for-leave"),
    path("requests", office_views.requests, name="requests"),
    path("requests/<int:pk>", office_views.decide, name="decide-request"),
    path("people/<int:pk>/my-hours-link", office_views.link, name="my-hours-link"),
]
