import json
import re

import pytest
from django.core.management import CommandError, call_command

from tests.faces import COLLINS, HOPPER
from tests.research.evaluation.portraits import save_photos


@pytest.fixture
def folder(tmp_path):
    save_photos(tmp_path / "faces/Collins", COLLINS, 2)
    save_photos(tmp_path / "faces/Hopper", HOPPER, 2)
    return tmp_path / "faces"


def test_json_and_a_report_without_a_data_folder(new_site, folder, tmp_path):
    site = new_site()
    done = site.command("evaluate", "pose", folder, "--json", "--report", tmp_path / "report.html")
    assert json.loads(done.stdout)["rank_1"]["rate"] == 1
    assert "Probing" in done.stderr
    assert not site.data_dir.exists()
    page = (tmp_path / "report.html").read_text()
    assert 'alt="Error trade-off"' in page
    assert set(re.findall(r'(?:src|href)="(\w+)', page)) == {"data"}


def test_the_default_output_is_tables(folder, capsys):
    call_command("evaluate", "pose", folder, "--method", "lbph")
    assert re.search(r"Strangers named +0.00% \(0 of 2\)", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["crowd"], "Expected enrolled/"),
        (["pose", "--method", "fisherfaces"], "one image per person"),
        (["pose", "--report", "no/such/folder.html"], "Cannot write the report"),
    ],
)
def test_a_mistake_gets_one_line(folder, arguments, message):
    with pytest.raises(CommandError, match=message):
        call_command("evaluate", arguments[0], folder, *arguments[1:])
