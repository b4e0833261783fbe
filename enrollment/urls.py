from django.urls import path

from enrollment.pages import decisions, groups, views

urlpatterns = [
    path("people", views.people_list, name="people"),
    path("people/add", views.edit_person, name="add-person"),
    path("people/<int:pk>", views.person_page, name="person"),
    path("people/<int:pk>/face.jpg", views.portrait, name="portrait"),
    path("people/<int:pk>/edit", views.edit_person, name="edit-person"),
    path("people/<int:pk>/active", views.set_active, name="set-active"),
    path("people/<int:pk>/held", decisions.decide_held, name="decide-held"),
    path("people/<int:pk>/strays", decisions.decide_strays, name="decide-strays"),
    path("people/captures/<int:pk>.jpg", views.capture_image, name="capture-image"),
    path("people/captures/<int:pk>/delete", views.delete_capture, name="delete-capture"),
    path("people/groups", groups.groups_page, name="groups"),
    path("people/groups/<int:pk>", groups.group_page, name="group"),
]
