"""Finding a roster's header, and what each of its columns holds."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _

from enrollment.importing.reasons import UnreadableError
from enrollment.people.models import fold

NOT_LETTERS = re.compile(r"\([^(]*\)|[^a-z0-9]")  # and remarks in brackets
_WHO = "(?:student|pupil|employee|staff|member|membership|person|participant|personnel)"
_NUMBER = "(?:id|no|nr|num|number|code|ref)"

# For each field, the headings that mean it, as patterns. One earlier in the list beats a later one.
HEADINGS = {
    "name": [f"{_WHO}?(?:full)?names?", "displayname|nomcomplet|nombrecompleto|naam|nome|nombre|nom"],
    "first": [f"{_WHO}?(?:first|given|fore)names?", "first|vorname|prenom|voornaam"],
    "middle": ["middle(?:names?)?"],
    "last": [
        f"{_WHO}?(?:last|family|sur)name",
        "last|nachname|familienname|nomdefamille|achternaam|apellidos?|cognome|sobrenome|apelido",
    ],
    "reference": [
        f"ref(?:erence)?{_NUMBER}?",
        f"(?:{_WHO}|emp|badge|card|roll){_NUMBER}",
        "id(?:number|no)?|personalnummer|matricule|matricula",
    ],
    "group": [
        "groups?(?:name)?",
        "(?:class|team|department|dept|shift)(?:name)?|gruppe|klasse|groupe|classe|grupo",
        "abteilung|turma",
    ],
}


@dataclass(frozen=True)
class Header:
    cells: list[str]
    columns: dict[str, list[int]]  # for each field, the columns with the best claim to it

    @classmethod
    def of(cls, cells: list[str]) -> "Header":
        words = [NOT_LETTERS.sub("", fold(cell).replace("#", "no")) for cell in cells]
        columns = {}
        for field, patterns in HEADINGS.items():
            claims = ([i for i, word in enumerate(words) if re.fullmatch(p, word)] for p in patterns)
            if best := next(filter(None, claims), None):
                columns[field] = best
        return cls(cells, columns)

    @property
    def score(self) -> int:
        """How surely this row is the header; 0 if it cannot be."""
        names = "name" in self.columns or {"first", "last"} <= self.columns.keys()
        return len(self.columns) if names else 0

    @property
    def ignored(self) -> list[str]:
        used = {index for indexes in self.columns.values() for index in indexes}
        return [cell for index, cell in enumerate(self.cells) if cell and index not in used]

    def check(self) -> None:
        for field, indexes in self.columns.items():
            if len(indexes) > 1:
                words = {"one": self.cells[indexes[0]], "other": self.cells[indexes[1]], "field": field}
                raise UnreadableError(
                    _("The columns “%(one)s” and “%(other)s” could both be “%(field)s”. Rename one.") % words
                )

    def read(self, cells: list[str]) -> dict[str, str]:
        return {field: cells[index] for field, (index,) in self.columns.items() if index < len(cells)}
