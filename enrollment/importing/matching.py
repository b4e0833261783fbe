"""Which of the site's people each entry means. Where that is not certain, the entry is skipped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cached_property

from enrollment.importing.models import Entry
from enrollment.importing.reasons import Reason
from enrollment.importing.text import name_key, reference_key, unnumbered
from enrollment.people.models import Person, fold

RESPELLED = 0.7  # the share of letters that a corrected name keeps


class Directory:
    def __init__(self, people: Iterable[Person]) -> None:
        self.by_id = {person.pk: person for person in people}
        self.by_reference = {person.reference: person for person in self.by_id.values() if person.reference}
        self.by_name: dict[str, list[Person]] = defaultdict(list)
        for person in self.by_id.values():
            self.by_name[name_key(person.name)].append(person)

    @classmethod
    def of_site(cls) -> "Directory":
        return cls(Person.objects.only("name", "reference", "email", "deactivated_at").order_by())

    def meant_by(self, label: str) -> list[Person]:
        """The people whom a photo's or folder's name can mean. Exact spellings are tried first."""
        for text in dict.fromkeys([label, *unnumbered(label)]):
            if exact := self.by_reference.get(text):
                return [exact]
            found = self.by_name.get(name_key(text)) or self._loosely.get(("reference", reference_key(text)))
            if found := found or self._loosely.get(("name", _words(text))):
                return found
        return self._loosely.get(("both", _words(label))) or self._loosely.get(
            ("email", label.casefold()), []
        )

    @cached_property
    def _loosely(self) -> dict[tuple[str, str], list[Person]]:
        index = defaultdict(list)
        for person in self.by_id.values():
            keys = {
                "reference": reference_key(person.reference),
                "name": _words(person.name),
                "both": _words(f"{person.name} {person.reference}"),
                "email": person.email.casefold(),
            }
            for kind, key in keys.items():
                if key:
                    index[kind, key].append(person)
        return dict(index)


def _words(text: str) -> str:
    """Equal for “Lee, Ann 007” and “7-ann.lee”."""
    return " ".join(
        sorted(map(reference_key, filter(None, re.split(r"[ ,.-]", name_key(text).replace("'", "")))))
    )


def match_rows(entries: list[Entry], people: Directory) -> None:
    """By reference first. A row without one, or with a new one, then goes by name."""
    holders = [(entry, person) for entry in entries if (person := people.by_reference.get(entry.reference))]
    claimed = {person.pk for _entry, person in holders}
    _refuse_doubtful_renames(holders, people)
    for entry, person in holders:
        if not entry.reason:
            entry.person = person
    rest = [entry for entry in entries if not entry.person_id and not entry.reason]
    rows_named = Counter(entry.key for entry in rest)
    unclaimed: dict[tuple[str, str | None], list[Person]] = defaultdict(list)
    for key in rows_named:
        for person in people.by_name[key]:
            if person.pk not in claimed:
                unclaimed[key, None].append(person)  # None stands for any reference
                unclaimed[key, reference_key(person.reference)].append(person)
    for entry in rest:
        if same := unclaimed[entry.key, reference_key(entry.reference) or None]:
            _choose(entry, same)
        elif unclaimed[entry.key, ""] and rows_named[entry.key] > 1:
            entry.reason = Reason.AMBIGUOUS
        else:
            _choose(entry, unclaimed[entry.key, ""])


def match_photos(entries: list[Entry], people: Directory, owners: dict[str, set[int]]) -> None:
    """By reference or name. `owners` says for whom each checksum was imported before."""
    for entry in entries:
        earlier = {owner for photo in entry.files for owner in owners.get(photo.digest, ())}
        namesakes = people.meant_by(entry.name)
        if earlier and not namesakes:
            entry.reason = Reason.RENAMED
        else:
            _choose(entry, [person for person in namesakes if person.pk in earlier] or namesakes)


def _refuse_doubtful_renames(holders: list[tuple[Entry, Person]], people: Directory) -> None:
    renamed = [(entry, person) for entry, person in holders if entry.key != name_key(person.name)]
    for entry, person in renamed:
        if people.by_name[entry.key] or _is_someone_else(entry, person):
            entry.reason = Reason.REFERENCE_TAKEN
    # One clash suggests a list with other numbers. Then John Smith to Mary Smith may be no rename either.
    if any(entry.reason for entry, _person in renamed):
        for entry, _person in renamed:
            entry.reason = entry.reason or Reason.DOUBTFUL_RENAME


def _choose(entry: Entry, candidates: list[Person]) -> None:
    if len(candidates) > 1:
        entry.reason = Reason.AMBIGUOUS
    elif candidates:
        entry.person = candidates[0]


def _is_someone_else(entry: Entry, person: Person) -> bool:
    """Whether the names are too unlike for a rename, as when two lists both number their people from 1."""
    new, old = fold(entry.name), fold(person.name)
    return set(new.split()).isdisjoint(old.split()) and SequenceMatcher(None, new, old).ratio() < RESPELLED
