"""Why a row, a photo or a whole file is not imported. Only the codes are stored."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from core.web.errors import Refusal
from core.web.problems import explain as explain_image


class UnreadableError(Refusal):
    """Nothing of the file is imported."""

    def __init__(self, detail: str) -> None:
        super().__init__("unreadable", detail)


class Reason(models.TextChoices):
    NO_NAME = "no_name", _("The row has no name.")
    NOT_A_NAME = "not_a_name", _("This looks like a note or a total, not a name.")
    TOO_LONG = "too_long", _("A name can have 200 characters, a reference or a group 100.")
    TOO_MANY_GROUPS = "too_many_groups", _("A roster can put a person in 100 groups.")
    EXTRA_CELLS = "extra_cells", _("The row has more cells than the header. Put quotes round a comma.")
    LOST_LETTERS = (
        "lost_letters",
        _("Some letters cannot be read. Choose the file's encoding, or save it as xlsx or CSV UTF-8."),
    )
    REFORMATTED = (
        "reformatted",
        _("The spreadsheet turned a cell into a date, an error or a rounded number. Format it as text."),
    )
    NOT_AN_ADDRESS = "not_an_address", _("The e-mail address is not valid, so it is left out.")
    REPEATED_NAME = (
        "repeated_name",
        _("An earlier row has this name. If they are two people, add references."),
    )
    REPEATED_REFERENCE = "repeated_reference", _("An earlier row gives this reference to another name.")
    AMBIGUOUS = "ambiguous", _("Several people have this name. Use their references to say who is meant.")
    REFERENCE_TAKEN = "reference_taken", _("Someone with a different name has this reference.")
    DOUBTFUL_RENAME = (
        "doubtful_rename",
        _("Nobody is renamed while other rows have someone else's reference. Correct those first."),
    )
    RENAMED = "renamed", _("These photos were imported before, for someone who now has another name.")
    NOT_ON_ROSTER = "not_on_roster", _("Nobody on the roster has this name or reference.")
    WITHDRAWN = "withdrawn", _("They withdrew their consent, so their photos are not taken.")
    DEACTIVATED = "deactivated", _("They are deactivated, so their photos are not taken.")
    NO_PHOTOS = "no_photos", _("None of their files is a usable photo.")
    HELD = "held", _("Their face matches someone else's. They are held until an operator decides.")

    NOT_A_PHOTO = (
        "not_a_photo",
        _("This is not a photo or a video. A roster or a zip is imported on its own."),
    )
    NESTED = "nested", _("It is in a folder inside a folder, so it is not clear whose it is.")
    UNNAMED = "unnamed", _("This is a camera's name for a file. Rename it, or put it in a person's folder.")
    REPEATED_PHOTO = "repeated_photo", _("It is a copy of another of their photos.")
    TOO_MANY_PHOTOS = "too_many_photos", _("This person has enough photos already.")
    LARGE_IN_ZIP = "large_in_zip", _("A photo in an uploaded zip can have 32 MB. Import the folder instead.")
    NOT_RECEIVED = "not_received", _("The file could not be read.")


def explain(code: str) -> str:
    return str(Reason(code).label) if code in Reason else explain_image(code)
