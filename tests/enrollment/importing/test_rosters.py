import csv
import io
import zipfile
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enrollment.importing import rosters
from enrollment.importing.reasons import Reason, UnreadableError
from enrollment.importing.rows import MAX_GROUPS_EACH, MAX_ROWS
from tests.enrollment.importing.sources import ods, workbook, xls, zipped
from tests.faces import HOPPER

PEOPLE = [
    ("José", "Núñez", "00123", "Sales, North"),
    ("Zoë", "O’Brien", "00007", "5b"),
    ("Šárka", "Weiß", "", ""),
]
EXPECTED = [(f"{first} {last}", ref, [group] if group else []) for first, last, ref, group in PEOPLE]


def read(data, encoding=""):
    data = data.encode() if isinstance(data, str) else data
    roster = rosters.read_roster(data, rosters.Choice(encoding=encoding))
    if roster.header.doubt:
        raise UnreadableError(roster.header.doubt)
    return [entry.reason or (entry.name, entry.reference, entry.groups) for entry in roster.entries]


@st.composite
def saved_rosters(draw):
    if draw(st.booleans()):
        rows = [["First Name", "Surname", "Student ID", "Class"], *map(list, PEOPLE)]
    else:
        rows = [
            ["Name", "Reference", "Group"],
            *([f"{first} {last}", *rest] for first, last, *rest in PEOPLE),
        ]
    rows[0] = list(map(draw(st.sampled_from([str.upper, str.lower, " {} ".format])), rows[0]))
    order = draw(st.permutations(range(len(rows[0]))))
    rows = [[row[index] for index in order] for row in rows]
    rows.insert(draw(st.integers(0, 4)), draw(st.sampled_from([[], ["", " ", ""]])))
    rows = draw(st.sampled_from([[], [["Members, autumn; all"], []], [["Names"]], [["sep=;"]]])) + rows
    if draw(st.integers(0, 5)) == 0:
        return workbook(rows), ""
    csv.writer(
        text := io.StringIO(),
        delimiter=draw(st.sampled_from(",;\t")),
        lineterminator=draw(st.sampled_from(["\n", "\r\n", "\r"])),
        quoting=draw(st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])),
    ).writerows(rows)
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]))
    return text.getvalue().encode(encoding), encoding


@given(saved_rosters())
def test_every_way_of_saving_gives_the_same_people(saved):
    data, encoding = saved
    assert read(data, encoding) == EXPECTED
    # chardet can take Windows-1252 for another code page, and then the row must say so.
    unread = [Reason.LOST_LETTERS] if encoding == "cp1252" else []
    assert all(found in (person, *unread) for found, person in zip(read(data), EXPECTED, strict=True))


@pytest.mark.parametrize(
    ("name", "encoding"), [("Inés Muñoz", "cp1250"), ("João Sá", "cp1250"), ("Niccolò Neri", "cp1251")]
)
def test_a_name_read_in_the_wrong_code_page_is_skipped_unless_unicode_spells_it_so(name, encoding):
    data = f"Name\n{name}".encode("cp1252")
    assert read(data, encoding) == [Reason.LOST_LETTERS]
    assert read(data.decode(encoding)) == [(name.encode("cp1252").decode(encoding), "", [])]


def test_the_only_accent_may_be_at_the_end_of_a_long_file():
    text = "Name,Notes\n" + f"Ann Lee,{'no remarks ' * 100}\n" * 300 + "José Núñez,"
    assert read(text)[-1] == ("José Núñez", "", [])


@pytest.mark.parametrize(
    ("data", "person"),
    [
        ("Name;ID\nИван Lee;1", ("Иван Lee", "1", [])),
        ("Name,Remarks from the office\nGra\0ce", ("Grace", "", [])),
        ("Name\nHopper, Grace", ("Hopper, Grace", "", [])),
        ("Name,Surname\nGrace,Hopper", ("Grace Hopper", "", [])),
        ("Vorname;Name\nGrace;Hopper", ("Grace Hopper", "", [])),
        ("Nome;Sobrenome;Matrícula;Turma\nJoão;Sá;007;3B", ("João Sá", "007", ["3B"])),
        ("Name,First name\nGrace Hopper,Grace", ("Grace Hopper", "", [])),
        ('Name,ID,Group\nJose\u0301\xa0 N,="007",A; B', ("José N", "007", ["A", "B"])),
        ("First name,Last name,ID\nGrace,Null,NULL", ("Grace Null", "", [])),
        ("Staff names,\nName,Email\nGrace,", ("Grace", "", [])),
        ("Staff names\nName,Email\nGrace,g@example.org", ("Grace", "", [])),
        ("Name,Employee #,Team name\nGrace,7,A", ("Grace", "7", ["A"])),
        ("Name;ID\nGrace;1,001", ("Grace", "1001", [])),
        ("Name;ID\nGrace;０７", ("Grace", "07", [])),
        ("Name;ID\nGrace;12.345.678", ("Grace", "12.345.678", [])),
        ("Name,ID,Reference\nGrace,1,N/A", ("Grace", "", [])),
        ("Name,ID,Group\nGrace,1,A\nName,ID,Group\ngrace,1,B", ("Grace", "1", ["A", "B"])),
    ],
)
def test_cells_are_read_as_they_were_meant(data, person):
    assert read(data) == [person]


@pytest.mark.parametrize(
    ("shown", "reference"), [("00000", "00123"), ('"S-"0000', "S-0123"), ("General", "123")]
)
def test_a_number_keeps_the_zeros_that_the_spreadsheet_shows(shown, reference):
    assert read(workbook([["Name", "ID"], ["Grace", 123.0]], number_format=shown)) == [
        ("Grace", reference, [])
    ]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (",2", Reason.NO_NAME),
        ("Total,1", Reason.NOT_A_NAME),
        ("2 people", Reason.NOT_A_NAME),
        ("Collins, Eileen,2", Reason.EXTRA_CELLS),
        ("Eileen,1.23457E+11", Reason.REFORMATTED),
        ("?ukasz,2", Reason.LOST_LETTERS),
        ("Łukasz".encode("cp1250").decode("cp1252"), Reason.LOST_LETTERS),
        ("José".encode("mac_roman").decode("cp1252"), Reason.LOST_LETTERS),
        ("José".encode().decode("cp1252"), Reason.LOST_LETTERS),
        ("a" * 201, Reason.TOO_LONG),
        pytest.param("a" + "(" * 130_000, Reason.TOO_LONG, id="brackets"),
        pytest.param("a" + "\u0301" * 60_000 + "\u0323" * 60_000, Reason.TOO_LONG, id="accents"),
        ("Eileen,1", Reason.REPEATED_REFERENCE),
    ],
)
def test_a_doubtful_row_is_skipped_with_its_reason(row, reason):
    assert read(f"Name,ID\nGrace,1\n{row}") == [("Grace", "1", []), reason]


def test_a_cell_merged_over_several_rows_counts_in_each():
    rows = [["Class", "Name"], ["5b", "Grace"], [None, "Eileen"], [], [None, "Ada"]]
    assert read(workbook(rows, merged="A2:A4")) == [
        ("Grace", "", ["5b"]),
        ("Eileen", "", ["5b"]),
        ("Ada", "", []),
    ]


def edited(data, *changes):
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    for old, new in changes:
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    return zipped(parts)


def test_a_table_away_from_the_corner_keeps_its_rows_formats_and_merges():
    rows = [[], [], [None, "ID", "Name", "Class"], [None, 7, "Grace\r\nHopper", "5b"], [None, 8, "Ada"]]
    data = workbook(rows, number_format="000", merged="D4:D5")
    assert read(data) == [("Grace Hopper", "007", ["5b"]), ("Ada", "008", ["5b"])]
    assert [entry.row for entry in rosters.read_roster(data).entries] == [4, 5]


def test_strict_open_xml_is_read_with_its_formats():
    data = edited(
        workbook([["Name", "ID"], ["Grace", 7]], number_format="000"),
        (b"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"),
        (b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"),
        (b'<c r="B2"', b"<c"),
    )
    assert read(data) == [("Grace", "007", [])]


@pytest.mark.parametrize("save", [xls, ods])
def test_other_workbooks_give_the_same_people(save):
    assert read(save([["Members"], ["First name", "Surname", "ID", "Class"], *PEOPLE])) == EXPECTED


@pytest.mark.parametrize(("number_format", "shown"), [("00000", "00042"), ('"S-"000', "S-042"), ("0", "42")])
def test_an_xls_file_keeps_the_zeros_that_it_shows(number_format, shown):
    assert read(xls([["Name", "ID"], ["Grace", 42]], number_format)) == [("Grace", shown, [])]


def test_an_ods_file_keeps_its_merges_and_the_zeros_that_it_shows():
    number = (
        '<table:table-cell office:value-type="float" office:value="{}"><text:p>{}</text:p></table:table-cell>'
    )
    merged = '<table:table-cell table:number-rows-spanned="2" office:value-type="string">'
    rows = [
        ["Name", "ID", "Class"],
        ["Grace", number.format(7, "007"), f"{merged}<text:p>5b</text:p></table:table-cell>"],
        ["Ada", number.format(1200, "1,200"), "<table:covered-table-cell/>"],
    ]
    assert read(ods(rows)) == [("Grace", "007", ["5b"]), ("Ada", "1200", ["5b"])]


def test_a_cell_with_an_error_is_skipped():
    assert read(workbook([["Name", "ID"], ["Grace", "#REF!"]])) == [Reason.REFORMATTED]


@pytest.mark.parametrize("corner", [b"XFD1048576", b"Z1000000"])
def test_a_workbook_that_would_fill_the_memory_is_refused(corner):
    far = b'<row><c r="%s"><v>1</v></c></row></sheetData>' % corner
    with pytest.raises(UnreadableError, match="too large"):
        read(edited(workbook([["Name"], ["Grace"]]), (b"</row></sheetData>", b"</row>" + far)))


@given(st.text(",;\t\"\n\r\0=' aZ7é\u0301\u202e(", max_size=60))
def test_any_text_under_a_header_gives_tidy_entries_or_a_named_cause(text):
    with suppress(UnreadableError):
        for entry in rosters.read_roster(f"Name,ID,Group\n{text}".encode()).entries:
            assert entry.name or entry.reason
            assert "".join([entry.name, entry.reference, *entry.groups]).isprintable()


def test_a_person_joins_a_limited_number_of_groups():
    lines = "".join(f"Grace,1,g{n}\n" for n in range(MAX_GROUPS_EACH + 1))
    assert read(f"Name,ID,Group\n{lines}Ada,2,{'a;' * 200}") == [Reason.TOO_MANY_GROUPS, ("Ada", "2", ["a"])]


def test_a_group_that_became_a_date_is_skipped():
    assert read(workbook([["Name", "Class"], ["Grace", date(2030, 5, 1)]])) == [Reason.REFORMATTED]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "", "No header"),
        (lambda: "Grace Hopper,1", "No header"),
        (lambda: "<html><table><tr><td>Name", "web page"),
        (lambda: HOPPER.read_bytes(), "not a spreadsheet"),
        (lambda: xls([["Name"], ["Grace"]])[:600], "damaged"),
        (lambda: "Name,ID", "nobody below"),
        (lambda: "Name,Class,Team\nGrace,a,b", "“Class” and “Team”"),
        (lambda: 'Name,ID\nGrace,1\n"Eileen,2\nAda,3', "Row 3"),
        (lambda: workbook(*[[["Name"], ["Grace"]]] * 2), "Several sheets"),
        (lambda: workbook([["Name"], ["Grace"]])[:-50], "damaged"),
        (lambda: zipped({"a": b""}), "not an xlsx"),
        (lambda: "Name\n" + "a\n" * (MAX_ROWS + 1), "too many rows"),
        (lambda: "Name,Group\n" + f"a,{'b;' * 900}\n" * 300, "places in groups"),
        (lambda: "Name\nGrace" + ',"\n"' * 200_000, "Row 2 is far too long"),
        (lambda: bytes(rosters.MAX_ROSTER_BYTES + 1), "too large"),
    ],
)
def test_an_unreadable_roster_names_the_cause(make, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(make())
