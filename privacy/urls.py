from django.urls import path

from privacy.pages import expiring, settings, views
from privacy.pages.audit import audit_page

urlpatterns = [
    path("withdraw/<token>", views.withdraw_by_link, name="withdraw"),
    path("people/<int:pk>/withdrawal-link", views.withdrawal_link, name="withdrawal-link"),
    path("people/<int:pk>/withdraw", views.withdraw_for_person, name="withdraw-person"),
    path("people/<int:pk>/erase", views.erase_person, name="erase-person"),
    path("people/<int:pk>/export", views.export_person, name="export-person"),
    path("people/expiring", expiring.expiring_faces, name="expiring-faces"),
    path("settings/privacy", settings.privacy_settings, name="privacy-settings"),
    path("settings/audit", audit_page, name="audit"),
]
