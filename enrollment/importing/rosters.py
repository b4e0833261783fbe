"""Reading a roster: its table, its columns and its people."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from django.utils.translation import gettext as _

from enrollment.importing import tables
from enrollment.importing.headers import Header, find_header
from enrollment.importing.models import Entry
from enrollment.importing.reasons import UnreadableError
from enrollment.importing.rows import entries_in, overflows
from enrollment.importing.tables import Table

MAX_ROSTER_BYTES = 10 * 2**20
HEADER_WITHIN = 30  # rows that are not empty
SAMPLE_ROWS = 5


@dataclass(frozen=True)
class Choice:
    """What the user says about a file. The rest is guessed."""

    fields: Sequence[str] = ()  # from the page: one for each column
    headings: Sequence[tuple[str, str]] = ()  # from the command: a field, and its column's heading
    has_header: bool | None = None
    encoding: str = ""


@dataclass(frozen=True)
class Roster:
    header: Header
    sample: list[list[str]]  # its first rows
    encoding: str  # empty for a workbook or plain ASCII
    entries: list[Entry]  # none while the header is in doubt


@dataclass(frozen=True)
class _Headed:
    header: Header
    first_rows: list[tuple[int, list[str]]]
    rest: Table

    @property
    def fit(self) -> tuple[int, int, int]:
        """Ranks a delimiter: by fields recognised, then by columns, then by fewest rows that overflow."""
        spilled = sum(overflows(self.header, cells) for _row, cells in self.first_rows)
        return self.header.score, len(self.header.cells), -spilled


def read_roster(
    data: bytes, choice: Choice | None = None, remembered: Callable[[str], Sequence[str]] = lambda layout: ()
) -> Roster:
    """`remembered` gives the fields that were chosen before for a layout."""
    if len(data) > MAX_ROSTER_BYTES:
        raise UnreadableError(_("The roster is too large: the limit is %d MB.") % (MAX_ROSTER_BYTES // 2**20))
    choice, encoding = choice or Choice(), ""
    if tables.is_workbook(data):
        table = _only_sheet(data, choice)
    else:
        text, encoding = tables.decode(data, choice.encoding)
        readings = (_headed(reading, choice) for reading in tables.readings_of_csv(text))
        table = max(filter(None, readings), key=lambda reading: reading.fit, default=None)
    if not table:
        raise UnreadableError(_("No header and no names were found. The file is empty, or is not a table."))
    header = table.header
    if fields := choice.fields or remembered(header.layout):
        header = header.with_fields(fields)
    if choice.headings:
        header = header.with_headings(choice.headings)
    rows = chain(table.first_rows, table.rest)
    entries = [] if header.doubt else entries_in(header, rows, encoding in tables.ENCODINGS)
    return Roster(header, [cells for _row, cells in table.first_rows[:SAMPLE_ROWS]], encoding, entries)


def _only_sheet(data: bytes, choice: Choice) -> _Headed | None:
    titled = tables.sheets_of_workbook(data).items()
    sheets = {title: found for title, table in titled if (found := _headed(table, choice))}
    listing = [title for title, sheet in sheets.items() if sheet.first_rows and sheet.header.score]
    listing = listing or [title for title, sheet in sheets.items() if sheet.first_rows]
    if len(listing) > 1:
        raise UnreadableError(_("Several sheets list people: %s. Import one at a time.") % ", ".join(listing))
    return sheets[listing[0]] if listing else next(iter(sheets.values()), None)


def _headed(table: Table, choice: Choice) -> _Headed | None:
    rows: list[tuple[int, list[str]]] = []
    try:
        rows.extend(islice(table, HEADER_WITHIN))
    except UnreadableError as error:
        # The delimiter may just be wrong, so the error is raised only if this reading is chosen.
        table = _failing(error)
    if not rows:
        return None
    wanted = [heading for _field, heading in choice.headings]
    header = find_header([cells for _row, cells in rows], wanted, choice.has_header)
    return _Headed(header, rows[header.at :], table)


def _failing(error: UnreadableError) -> Table:
    yield from ()
    raise error
