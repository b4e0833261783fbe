import base64
import re

from research.evaluation.html_report import render_html
from research.evaluation.results import Plot, Report, Section, Series, Table


def test_text_stays_text():
    page = render_html(Report("<i>", "<i>", [Section("<i>", "<i>", Table(["<i>"], [["<i>"]]))]))
    assert "<i>" not in page
    assert page.count("&lt;i&gt;") == 7


def test_a_plot_without_limits_spans_its_values():
    plot = Plot("Title", "x", "y", [Series("Line", [1, 2], [0, 700])])
    [encoded] = re.findall(r'base64,([^"]+)', render_html(Report("", "", [Section("", plots=[plot])])))
    assert b"<!-- 700 -->" in base64.b64decode(encoded)
