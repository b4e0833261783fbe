"""Which field each column of a roster holds, judged from its heading and its first cells."""

import re
from collections.abc import Sequence
from functools import cache

from enrollment.importing.vocabulary import meanings_of

NAME_PARTS = ("first", "middle", "last")

# What most of a column's filled cells must hold.
ANY = ""
LETTERS = r"[^\W\d_]"
A_NAME = r"^(?![a-z._-]+$)[^\d@]+$"  # not a login
A_NUMBER = r"^\S*\d\S*$"
AN_ADDRESS = "@"
NO_SCORE = r"^\w+( \w+)?$"

# For each field, the headings that mean it, the best first. A heading must have all the meanings of one
# pattern, and no others but those marked “?”. The meanings are those of `vocabulary`.
Ranks = dict[str, list[tuple[str, str]]]
_NAMED = "name? description? work? nth?"
PLAIN: Ranks = {
    "name": [("full name who?", ANY), ("name who?", ANY), ("display name who? user?", ANY)],
    "first": [("first name? who? user?", LETTERS)],
    "middle": [("middle name? who? user?", LETTERS)],
    "last": [("last name? who? user?", LETTERS)],
    "reference": [
        ("reference who? id? number? code?", ANY),
        ("sis id who? user?", ANY),
        ("who number id? team?", ANY),
        ("who id team?", ANY),
        ("who code", ANY),
        ("clock number | clock id", ANY),
        ("badge id number? who? | badge number who? | badge code", ANY),
        ("id number?", ANY),
        ("payroll id | payroll number | payroll code | payroll reference", ANY),
        ("register id org? who? | register number who?", ANY),
        ("user id | user number", ANY),
        ("who | badge | register", A_NUMBER),
        ("external id? who?", A_NUMBER),
    ],
    "group": [
        (f"group who? user? {_NAMED}", ANY),
        (f"department who? {_NAMED}", ANY),
        (f"class who? {_NAMED} | team {_NAMED}", ANY),
        (f"form group? class? {_NAMED}", ANY),
        (f"section course? class? {_NAMED}", ANY),
        (f"shift {_NAMED}", ANY),
        (f"division org? path? {_NAMED}", ANY),
        ("department code work? | department id | department number | class code | class id", ANY),
        ("grade year? who? | year group | year work", NO_SCORE),
        (f"course {_NAMED}", ANY),
    ],
    "email": [
        ("email work address? who?", AN_ADDRESS),
        ("email address? who? user? nth? id?", AN_ADDRESS),
        ("email *? address? who? work? preferred?", AN_ADDRESS),
        ("user login? name?", AN_ADDRESS),
    ],
}
# Tried in turn, only while no column gives the names.
LOOSER: list[Ranks] = [
    {part: [(f"{part} name *? who? preferred? payroll? teacher?", LETTERS)] for part in ("first", "last")},
    {
        "name": [
            ("first last name? middle? full? who? and? | last name and who?", LETTERS),
            ("who team? | who team name | payroll name", A_NAME),
            ("preferred name full? who?", A_NAME),
            ("user name? full? | teacher name? full?", A_NAME),
        ]
    },
]


def guess(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> dict[str, list[int]]:
    """For each field, the columns with the best claim to it."""
    free = {index: meanings_of(heading) for index, heading in enumerate(headings) if heading}
    columns: dict[str, list[int]] = {}
    for ranks in (PLAIN, *LOOSER):
        if gives_names(columns):
            break
        for field, patterns in ranks.items():
            claims = (
                [i for i, meanings in free.items() if _fits(meanings, pattern) and _holds(rows, i, cells)]
                for pattern, cells in patterns
            )
            if field not in columns and (best := next(filter(None, claims), None)):
                columns[field] = best[:1] if field == "email" else best
                free = {index: meanings for index, meanings in free.items() if index not in best}
    return columns


def gives_names(columns: dict[str, list[int]]) -> bool:
    return "name" in columns or {"first", "last"} <= columns.keys()


def _fits(meanings: set[str], patterns: str) -> bool:
    return any(needed <= meanings <= allowed for needed, allowed in _parsed(patterns))


@cache
def _parsed(patterns: str) -> list[tuple[set[str], set[str]]]:
    return [
        ({word for word in words if not word.endswith("?")}, {word.rstrip("?") for word in words})
        for words in map(str.split, patterns.split("|"))
    ]


def _holds(rows: Sequence[Sequence[str]], index: int, pattern: str) -> bool:
    cells = [row[index] for row in rows if index < len(row) and row[index]]
    return 2 * sum(bool(re.search(pattern, cell)) for cell in cells) >= len(cells)
