"""Names as files and spreadsheets spell them."""

import re
import unicodedata

from enrollment.people.models import Group, Person

# Control characters, broken halves of characters, and marks of no width. Joiners stay: scripts need them.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
# What file names and word processors put in place of a space, an apostrophe or a hyphen.
_PLAIN = str.maketrans("_‘’ʼ‐‑–—", " '''----")
_COPY = re.compile(r"(?<=\S)( ?\(\d+\)|[ _-]{1,3}copy( \d+)?){1,3}$", re.IGNORECASE)
_NUMBER = re.compile(r"(?<=\S)([ _-]{1,3}|(?<=[^\W\d]))\d{1,2}$")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,. ]\d{3})+")

MAX_NAME = Person._meta.get_field("name").max_length or 0
MAX_REFERENCE = Person._meta.get_field("reference").max_length or 0
MAX_EMAIL = Person._meta.get_field("email").max_length or 0
MAX_GROUP = Group._meta.get_field("name").max_length or 0


def tidy(text: str) -> str:
    """One line, with accents composed: macOS stores file names decomposed."""
    words = (_INVISIBLE.sub("", word) for word in text.split())
    return unicodedata.normalize("NFC", " ".join(filter(None, words)))


def name_key(name: str) -> str:
    """Equal for two spellings of one name. Accents count: they can be all that tells two people apart."""
    return tidy(name.translate(_PLAIN)).casefold()


def looks_like_name(text: str) -> bool:
    """Two or more words of letters, as in “Ann van Dijk” or “Lee, Ann”, but not “Summer holiday”."""
    words = re.sub(r"[,.'-]", " ", text.translate(_PLAIN)).split()
    letters = len(words) > 1 and all(unicodedata.category(letter)[0] in "LM" for letter in "".join(words))
    return letters and not (words[0][0].islower() or words[-1][0].islower())


def unnumbered(file_name: str) -> tuple[str, str]:
    """Without the mark of a copy, as in “Ann (2)”; and then also without a small number, as in “Ann 2”."""
    original = _COPY.sub("", file_name)
    return original, _NUMBER.sub("", original)


def reference_key(reference: str) -> str:
    """Equal when a spreadsheet has dropped leading zeros, or marked the thousands."""
    reference = unicodedata.normalize("NFKC", reference)
    if _THOUSANDS.fullmatch(reference):
        reference = re.sub(r"\D", "", reference)
    return reference.casefold().lstrip("0") or reference
