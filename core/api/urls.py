from django.urls import path

from core.api import views

urlpatterns = [
    path("settings/keys", views.keys, name="api-keys"),
    path("settings/keys/<int:pk>/revoke", views.revoke_key, name="revoke-api-key"),
    path("settings/keys/<int:pk>/groups", views.limit_key, name="limit-api-key"),
    path("api-docs", views.docs, name="api-docs"),
    path("api/v1/openapi.json", views.openapi, name="openapi"),
]
