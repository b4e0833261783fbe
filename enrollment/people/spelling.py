"""Finding a person's name in a file name or a roster, however that spells it."""

import re
import unicodedata
from itertools import accumulate

from enrollment.people.models import fold


class Spellings:
    """A name's letters and digits alone, starting at each word: "Ann O'Neil" is annoneil and oneilann."""

    def __init__(self, name: str) -> None:
        words = ["".join(_pieces(word)) for word in name.replace("_", " ").split()]
        self._known = {"".join(words[start:] + words[:start]) for start in range(len(words))} - {""}

    def are(self, text: str) -> bool:
        """Whether the text is the name, perhaps with a number at the end: `ONeil_Ann (2)`."""
        pieces = _pieces(text)
        unnumbered = pieces[:-1] if pieces and pieces[-1].isdigit() else pieces
        return not self._known.isdisjoint(["".join(pieces), "".join(unnumbered)])

    def are_in(self, text: str) -> bool:
        """Whether the text has the name as whole words: `2026/Ann_ONeil.jpg` does, `Joann O'Neill.jpg` does
        not.
        """
        pieces = _pieces(text)
        return any(not self._known.isdisjoint(accumulate(pieces[start:])) for start in range(len(pieces)))


def _pieces(text: str) -> list[str]:
    """Runs of letters or of digits. In scripts without capitals, which often have no spaces, each letter."""
    composed = unicodedata.normalize("NFC", text)
    spaced = "".join(f" {c} " if unicodedata.category(c) == "Lo" else c for c in composed)
    return re.findall(r"[a-z]+|\d+", fold(spaced))
