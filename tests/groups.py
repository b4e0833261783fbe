from enrollment.people import memberships
from enrollment.people.models import Group


def group_of(name, *people, since=None):
    """The group of this name, with these people in it from `since`, or from now."""
    group = Group.named(name)
    memberships.join([(person.pk, group.pk) for person in people], since)
    return group
