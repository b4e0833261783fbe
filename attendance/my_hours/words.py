"""Labels from other modules that My hours shows. Listing them here has them translated with that page."""

from django.utils.translation import gettext_noop

SHARED = (
    *(gettext_noop("Present"), gettext_noop("Late"), gettext_noop("Left early")),
    *(gettext_noop("Absent"), gettext_noop("Excused"), gettext_noop("Expected")),
    *(gettext_noop("Holiday"), gettext_noop("Sick"), gettext_noop("Any time")),
    *(
        gettext_noop("Whole day"),
        gettext_noop("First half of the day"),
        gettext_noop("Second half of the day"),
    ),
    *(gettext_noop("In"), gettext_noop("Out")),
)
