from django.urls import path

from core.once.submissions import repeatable
from enrollment.importing import invitations, views

urlpatterns = [
    path("people/import", views.choose, name="import"),
    path("people/import/folder", views.list_folder, name="import-folder"),
    path("people/import/<int:pk>", views.one_import, name="one-import"),
    path("people/import/<int:pk>/photos/<int:photo>", repeatable(views.receive_photo), name="import-photo"),
    path("people/links", invitations.group_invitations, name="group-invitations"),
]
