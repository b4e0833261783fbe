from django.urls import path

from enrollment.api import captures, groups, members, people

urlpatterns = [
    path("people", people.People.as_view(), name="api-people"),
    path("people/<int:pk>", people.OnePerson.as_view(), name="api-person"),
    path("people/<int:pk>/consent", people.PersonConsent.as_view(), name="api-consent"),
    path("people/<int:pk>/invitations", people.Invitations.as_view(), name="api-invitations"),
    path("people/<int:pk>/captures", captures.Captures.as_view(), name="api-captures"),
    path("people/<int:pk>/captures/<int:capture>", captures.OneCapture.as_view(), name="api-capture"),
    path("groups", groups.Groups.as_view(), name="api-groups"),
    path("groups/<int:pk>", groups.OneGroup.as_view(), name="api-group"),
    path("groups/<int:pk>/members", members.Members.as_view(), name="api-members"),
    path("groups/<int:pk>/members/<int:person>", members.OneMember.as_view(), name="api-member"),
]
