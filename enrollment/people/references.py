"""References are unique on the whole site, also among people whom a limited caller cannot see."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from enrollment.people.models import Person


def require_free_reference(reference: str, caller: object) -> None:
    """Refuse the reference of a person whom the caller cannot see, without saying that someone has it.

    The database refuses any other duplicate.
    """
    holder = Person.objects.filter(reference=reference)
    if reference and holder.exists() and not holder.visible_to(caller).exists():
        raise ValidationError(_("You cannot use this reference. Choose another, or ask an administrator."))
