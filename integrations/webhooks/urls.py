from django.urls import path

from integrations.webhooks import views

urlpatterns = [
    path("settings/webhooks", views.webhooks, name="webhooks"),
    path("settings/webhooks/<int:pk>", views.one_webhook, name="webhook"),
    path("settings/webhooks/<int:pk>/act", views.act, name="act-on-webhook"),
    path("settings/webhooks/deliveries/<int:pk>/again", views.send_again, name="send-again"),
]
