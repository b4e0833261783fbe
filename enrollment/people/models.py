from collections.abc import Collection
from datetime import datetime
from typing import Any

from anyascii import anyascii
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.accounts.limits import Caller
from core.web.errors import Refusal


def fold(text: str) -> str:
    """Text as it is searched and sorted: without case or accents."""
    return " ".join(anyascii(text).lower().split())


class Groups(models.Manager["Group"]):
    def visible_to(self, caller: object) -> models.QuerySet["Group"]:
        if not isinstance(caller, Caller):
            return self.none()
        return self.filter(pk__in=caller.groups.all()) if caller.limited else self.all()


class GroupsInUse(Groups):
    def get_queryset(self) -> models.QuerySet["Group"]:
        return super().get_queryset().filter(archived_at=None)


class Group(models.Model):
    name = models.CharField(_("name"), max_length=100)
    # An archived group has only past memberships.
    archived_at = models.DateTimeField(null=True, editable=False)

    with_archived = Groups()  # first, so that Django's own tools see every row
    objects = GroupsInUse()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(archived_at=None), name="unique_group"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def named(cls, name: str) -> "Group":
        """The group of this name, made if it is new."""
        return cls.objects.get(pk=cls.ids_named([name])[name])

    @classmethod
    def ids_named(cls, names: Collection[str]) -> dict[str, int]:
        """As `named`, for many at once."""
        ids = {name.casefold(): pk for name, pk in cls.objects.order_by().values_list("name", "pk")}
        for name in names:
            if name.casefold() not in ids:
                ids[name.casefold()] = cls.objects.get_or_create(name=name)[0].pk
        return {name: ids[name.casefold()] for name in names}

    @classmethod
    def find(cls, name: str) -> "Group | None":
        """In any letter case. SQLite would ignore the case of ASCII letters only."""
        return next((group for group in cls.objects.all() if group.name.casefold() == name.casefold()), None)


class PersonQuerySet(models.QuerySet["Person"]):
    def visible_to(self, caller: object) -> "PersonQuerySet":
        """Pages and API calls find people only through this. A limited caller sees its current members."""
        if not isinstance(caller, Caller):
            return self.none()
        if not caller.limited:
            return self.all()
        return self.filter(
            pk__in=Membership.objects.current().filter(group__in=caller.groups.all()).values("person")
        )

    def search(self, text: str) -> "PersonQuerySet":
        """Its words in any order: "Hopper, Grace" finds Grace Hopper."""
        words = fold(text).replace(",", " ").split()[:10]
        return self.filter(*(models.Q(search_text__contains=word) for word in words))

    def in_group(self, group: Group | int, *between: datetime) -> "PersonQuerySet":
        """Its members now. With two times, also whoever was a member between them."""
        rows = Membership.objects.current()
        rows = rows | Membership.objects.during(*between) if between else rows
        return self.filter(pk__in=rows.filter(group=group).values("person"))

    def with_groups(self) -> "PersonQuerySet":
        """So that `groups` needs no query for each of them."""
        # The group is joined in, since on SQLite Django cannot prefetch a foreign key with a thousand values.
        return self.prefetch_related(
            models.Prefetch("memberships", Membership.objects.select_related("group"))
        )

    def active(self) -> "PersonQuerySet":
        return self.filter(deactivated_at=None)

    def recognisable(self) -> "PersonQuerySet":
        return self.active().exclude(enrolled_at=None)

    def recognisable_ids(self) -> set[int]:
        return set(self.recognisable().order_by().values_list("pk", flat=True))

    def with_status(self, status: str) -> "PersonQuerySet":
        if status == Person.Status.DEACTIVATED:
            return self.exclude(deactivated_at=None)
        if status == Person.Status.HELD:
            return self.active().exclude(held_for=None)
        return self.active().filter(held_for=None, enrolled_at__isnull=status == Person.Status.NOT_ENROLLED)

    def to_enroll(self) -> "PersonQuerySet":
        """Those who have no face yet, except people who withdrew consent and have not given it again."""
        withdrew = Person.objects.filter(consents__withdrawn_at__isnull=False)
        consenting = Person.objects.filter(consents__isnull=False, consents__withdrawn_at=None)
        return self.with_status(Person.Status.NOT_ENROLLED).filter(
            ~models.Q(pk__in=withdrew) | models.Q(pk__in=consenting)
        )

    def locked(self, person_id: int) -> "Person | None":
        """Lock the person's row and return it, or None if they are gone.

        Everything that writes a person's face takes this lock, so that nothing is written during an erasure.
        """
        return next(iter(self.select_for_update(of=["self"]).filter(pk=person_id).order_by()), None)

    def names(self, person_ids: Collection[int]) -> dict[int, str]:
        return dict(self.filter(pk__in=person_ids).order_by("pk").values_list("pk", "name"))

    def require(self, person_id: int) -> "Person":
        """As `locked`, but answers 404 if they are gone."""
        if person := self.locked(person_id):
            return person
        raise Refusal("not_found", gettext("This person no longer exists."), 404)


class Person(models.Model):
    class Status(models.TextChoices):
        NOT_ENROLLED = "not_enrolled", _("Not enrolled")
        ENROLLED = "enrolled", _("Enrolled")
        HELD = "held", _("Held")
        DEACTIVATED = "deactivated", _("Deactivated")

    name = models.CharField(_("name"), max_length=200)
    reference = models.CharField(
        _("reference"), max_length=100, blank=True, help_text=_("A staff or student number, if you use them.")
    )
    email = models.EmailField(
        _("e-mail address"), blank=True, help_text=_("Where their private links are sent, if you use e-mail.")
    )
    turn_exempt = models.BooleanField(
        _("no head turn at the kiosk"),
        default=False,
        help_text=_("For someone who cannot turn their head. A photo of them could then check in."),
    )
    search_text = models.TextField(editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    deactivated_at = models.DateTimeField(null=True, editable=False)
    enrolled_at = models.DateTimeField(null=True, editable=False)  # set while their face is in the gallery
    held_for = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="holding")
    distinct_from = models.ManyToManyField("self", editable=False)  # look-alikes that an operator confirmed

    objects = PersonQuerySet.as_manager()

    class Meta:
        ordering = ["search_text", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["reference"],
                condition=~models.Q(reference=""),
                name="unique_reference",
                violation_error_message=_("Another person has this reference."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        self.refresh_search_text()
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("person", args=[self.pk])

    def refresh_search_text(self) -> None:
        self.search_text = fold(f"{self.name} {self.reference}")

    @property
    def groups(self) -> list[Group]:
        """Those that they are in now."""
        return sorted((row.group for row in self.memberships.all() if row.is_current), key=str)

    @property
    def is_active(self) -> bool:
        return self.deactivated_at is None

    @property
    def status(self) -> Status:
        if not self.is_active:
            return self.Status.DEACTIVATED
        if self.held_for_id:
            return self.Status.HELD
        return self.Status.ENROLLED if self.enrolled_at else self.Status.NOT_ENROLLED

    def has_consented(self) -> bool:
        return self.consents.filter(withdrawn_at=None).exists()


class MembershipQuerySet(models.QuerySet["Membership"]):
    def current(self) -> "MembershipQuerySet":
        now = timezone.now()
        return self.not_ended(now).filter(since__lte=now)

    def during(self, begins: datetime, ends: datetime) -> "MembershipQuerySet":
        return self.not_ended(begins).filter(since__lt=ends)

    def not_ended(self, at: datetime) -> "MembershipQuerySet":
        return self.filter(models.Q(until=None) | models.Q(until__gt=at))


class Membership(models.Model):
    """A person's time in a group. Only `memberships` writes these, and it lets no two overlap."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="memberships")
    group = models.ForeignKey(Group, models.CASCADE, related_name="memberships")
    since = models.DateTimeField()
    until = models.DateTimeField(null=True)

    objects = MembershipQuerySet.as_manager()

    def __str__(self) -> str:
        return f"membership {self.pk}"

    @property
    def is_current(self) -> bool:
        now = timezone.now()
        return self.since <= now and (self.until is None or self.until > now)
