import csv
import io
import itertools
import os
import tempfile
from datetime import date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from core.web import spreadsheets, tasks
from core.web.errors import Refusal

PLAIN = ["Zoë", "李明", "محمد", 'a "b", c', "two\nlines", "<b>&amp;", "1234", "7B", "Year 7", "May", "A12"]
REINTERPRETED = ["=1+1", "+44 20", "-2", "@SUM(A1)", " =A1", "007", "1E5", "3-4", "MAR1", "TRUE", "1" * 18]


def written(file_format, rows, header=("A",)):
    return io.BytesIO(spreadsheets.download(file_format, "table", header, rows).getvalue())


def test_csv_marks_only_the_text_that_a_spreadsheet_would_change():
    data = written("csv", [PLAIN, REINTERPRETED, [-2, Decimal("7.50"), None, date(2026, 3, 1)]]).read()
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))[1:] == [
        PLAIN,
        [f"\t{text}" for text in REINTERPRETED],
        ["-2", "7.50", "", "2026-03-01"],
    ]


def test_xlsx_keeps_text_as_text_and_types_the_rest():
    moment = datetime(2026, 3, 1, 9, 30, 5, tzinfo=ZoneInfo("Asia/Tokyo"))
    rows = [PLAIN + REINTERPRETED, [3, None, Decimal("7.50"), date(2026, 3, 1), moment]]
    _, texts, others = openpyxl.load_workbook(written("xlsx", rows)).active.rows
    assert [(cell.value, cell.data_type) for cell in texts] == [(text, "s") for text in rows[0]]
    assert [cell.value for cell in others[:5]] == [
        3,
        None,
        7.5,
        datetime.fromisoformat("2026-03-01"),
        moment.replace(tzinfo=None),
    ]


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@settings(max_examples=100)
@given(st.text(min_size=1) | st.sampled_from(["_x0041_", "<r><t>a</t></r>", "<r>&</r>", "{=A1}"]))
def test_any_text_survives_xlsx(text):
    book = CalamineWorkbook.from_filelike(written("xlsx", [[text]]))
    assert book.get_sheet_by_index(0).to_python()[1] == [text]


@pytest.mark.parametrize(("rows", "sizes"), [(0, [1]), (3, [4]), (7, [4, 4, 2])])
def test_rows_past_the_limit_go_on_further_sheets(monkeypatch, rows, sizes):
    monkeypatch.setattr(spreadsheets, "SHEET_ROWS", 3)
    book = openpyxl.load_workbook(written("xlsx", ([number] for number in range(rows))))
    assert [sheet.max_row for sheet in book] == sizes
    assert [row[0] for sheet in book for row in list(sheet.values)[1:]] == list(range(rows))


def test_an_endless_table_streams_as_csv_without_a_file(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    response = spreadsheets.download("csv", "table", ["A"], ([n] for n in itertools.count()))
    assert all(itertools.islice(response.streaming_content, 4))
    assert not list(tmp_path.iterdir())


@pytest.fixture
def data_folder(settings, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "must not be used"))
    settings.DATA_DIR = tmp_path
    return tmp_path


def test_no_file_is_left_when_an_xlsx_download_starts_or_fails(data_folder):
    response = spreadsheets.download("xlsx", "table", ["A"], [["Grace"]])
    assert not list(data_folder.iterdir())
    assert response.getvalue()
    with pytest.raises(ZeroDivisionError):
        written("xlsx", ([1 / n] for n in (1, 0)))
    assert not list(data_folder.iterdir())


def test_what_a_killed_server_left_of_a_download_is_removed(data_folder):
    for name in ("download-old", "download-running", "models"):
        (data_folder / name / "rows").mkdir(parents=True)
        if name != "download-running":
            os.utime(data_folder / name, (0, 0))
    tasks.remove_unfinished_downloads()
    assert {path.name for path in data_folder.iterdir()} == {"download-running", "models"}


def test_another_format_is_refused():
    with pytest.raises(Refusal, match="csv or xlsx"):
        written("pdf", [])
