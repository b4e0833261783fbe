from django.urls import path

from core.serving.lan import views

urlpatterns = [
    path("trust", views.trust, name="trust"),
    path("trust/facesite.crt", views.authority, name="trust-certificate"),
    path("address", views.address, name="address"),
    path("address/authority", views.replace_authority, name="replace-authority"),
]
