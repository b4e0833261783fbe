"""Which field each column of a roster holds, judged from its heading and its first cells."""

import re
from collections.abc import Sequence
from functools import cache

from enrollment.importing.vocabulary import meanings_of, words_in

Rows = Sequence[Sequence[str]]

NAME_PARTS = ("first", "middle", "last")

# What most of a column's filled cells must hold.
ANY = ""
LETTERS = r"[^\W\d_]"
A_NAME = r"^(?![a-z._-]+$)[^\d@]+$"  # not a login
A_NUMBER = r"^\S*\d\S*$"
AN_ADDRESS = "@"
A_WORD = r"^[^\W\d_]"
NO_SCORE = r"^\w+( \w+)?$"

# For each field, (headings, cells) patterns, the best first. Their words are meanings from `vocabulary`.
# A heading needs each word of a pattern, and may have those with “?”. “|” separates alternatives.
# So "first name? who?" fits “First”, “Given name” and “Student first name”, but not “Parent first name”.
Ranks = dict[str, list[tuple[str, str]]]
_NAMED = "name? description? work? home? who? nth?"
PLAIN: Ranks = {
    "name": [("full name who?", ANY), ("name who? | name who and", ANY), ("display name who? user?", ANY)],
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
        ("register id org? who? user? | register number who? | source who id | source who number", ANY),
        ("user id | user number", ANY),
        ("who | badge | register", A_NUMBER),
        ("external id? who? | second id", A_NUMBER),
    ],
    "group": [
        ("group user? name? description? nth?", ANY),
        ("department description home? who? | department name home? who?", ANY),
        (f"department division? {_NAMED}", ANY),
        (f"class badge? {_NAMED} | team name? description? work? home? nth?", ANY),
        (f"form register? group? class? {_NAMED} | tutor group | register group", ANY),
        (f"section course? class? {_NAMED}", ANY),
        (f"shift {_NAMED}", ANY),
        (f"division org? path? {_NAMED}", ANY),
        ("group who name? nth?", ANY),
        (f"group {_NAMED}", A_WORD),
        ("tutor", A_NUMBER),
        ("department code home? | department id | department number | class code | class id", ANY),
        ("grade year? who? | year group | year work", NO_SCORE),
        (f"course {_NAMED}", ANY),
    ],
    # No unknown word is let through: a link that is sent to someone else would enroll their face.
    "email": [
        ("email work address? who? contact? id?", AN_ADDRESS),
        ("email address? who? user? nth? id? preferred? source?", AN_ADDRESS),
        ("user login? name? | login name? id? sis?", AN_ADDRESS),
        ("email home address? who? contact? id?", AN_ADDRESS),
    ],
}
# Tried in turn, only while no column gives the names.
LOOSER: list[Ranks] = [
    {
        part: [(f"{part} name *? source? who? preferred? payroll? teacher? client?", LETTERS)]
        for part in ("first", "last")
    },
    {
        "name": [
            ("first last name? middle? full? who? and? | last name and who?", LETTERS),
            ("who team? | who team name | source who name | payroll name", A_NAME),
            ("preferred name full? who?", A_NAME),
            ("user name? full? | teacher name? full?", A_NAME),
        ]
    },
    # Beside other names, a client is the employer or their customer.
    {
        "name": [("client name? full?", A_NAME)],
        "reference": [("client id | client number", ANY)],
    },
]


def guess(headings: Sequence[str], rows: Rows) -> dict[str, list[int]]:
    """For each field, the columns with the best claim to it."""
    free = {index: meanings_of(heading) for index, heading in enumerate(headings) if heading}
    columns: dict[str, list[int]] = {}
    for ranks in (PLAIN, *LOOSER):
        if gives_names(columns):
            break
        for field, patterns in ranks.items():
            if field not in columns and (best := _plainest(_claims(free, patterns, rows), headings)):
                columns[field] = best[:1] if field == "email" else best
                free = {index: meanings for index, meanings in free.items() if index not in best}
    return columns


def _claims(free: dict[int, set[str]], patterns: list[tuple[str, str]], rows: Rows) -> list[int]:
    """The columns that fit the best pattern that any fits. Empty columns come last."""
    unused: list[int] = []
    for pattern, cells in patterns:
        fitting = [i for i, meanings in free.items() if _fits(meanings, pattern) and _holds(rows, i, cells)]
        if any(_cells(rows, i) for i in fitting):
            return fitting
        unused = unused or fitting
    return unused


def _plainest(claims: list[int], headings: Sequence[str]) -> list[int]:
    """Of headings that mean the same, such as “Surname” and “Legal Surname”, those with the fewest words."""
    if len({frozenset(meanings_of(headings[i])) for i in claims}) != 1:
        return claims
    fewest = min(words_in(headings[i]) for i in claims)
    return [i for i in claims if words_in(headings[i]) == fewest]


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


def _cells(rows: Rows, index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and row[index]]


def _holds(rows: Rows, index: int, pattern: str) -> bool:
    cells = _cells(rows, index)
    return 2 * sum(bool(re.search(pattern, cell)) for cell in cells) >= len(cells)
