from django.urls import path

from integrations.mqtt import views

urlpatterns = [
    path("settings/mqtt", views.mqtt, name="mqtt"),
    path("settings/mqtt/remove", views.remove, name="remove-broker"),
]
