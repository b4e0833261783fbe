"""Names as files and spreadsheets spell them."""

import re
import unicodedata

from enrollment.people.models import Group, Person

# Control characters, broken halves of characters, and marks of no width. Joiners stay: scripts need them.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
# What file names and word processors put in place of a space, an apostrophe or a hyphen.
_PLAIN = str.maketrans("_‘’ʼ‐‑–—", " '''----")

MAX_NAME = Person._meta.get_field("name").max_length or 0
MAX_REFERENCE = Person._meta.get_field("reference").max_length or 0
MAX_GROUP = Group._meta.get_field("name").max_length or 0


def tidy(text: str) -> str:
    """One line, with accents composed: macOS stores file names decomposed."""
    words = (_INVISIBLE.sub("", word) for word in text.split())
    return unicodedata.normalize("NFC", " ".join(filter(None, words)))


def name_key(name: str) -> str:
    """Equal for two spellings of one name. Accents count: they can be all that tells two people apart."""
    return tidy(name.translate(_PLAIN)).casefold()


def reference_key(reference: str) -> str:
    """Equal when a spreadsheet has dropped leading zeros."""
    return reference.casefold().lstrip("0") or reference
