"""The installed package works outside the checkout."""

import subprocess
import sys

import pytest
import requests

from tests.faces import HOPPER
from tests.running import ROOT

pytestmark = pytest.mark.long


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_site_enrolls_and_identifies(source, new_site, tmp_path):
    programs = tmp_path / "venv" / "bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    subprocess.run(
        [programs / "pip", "install", "-q", "-c", ROOT / "constraints.txt", source(tmp_path)], check=True
    )
    site = new_site()
    site.program = [programs / "facesite"]

    assert site.command("--version").stdout.startswith("facesite 0.")
    assert site.command("--help").stdout.split()[4] == "serve"
    site.start().enroll("Grace Hopper", HOPPER)

    assert site.names_in(HOPPER) == ["Grace Hopper"]
    assert "Create the first administrator" in requests.get(site.setup_link).text
    assert "Cree el primer administrador" in requests.get(site.setup_link, {"language": "es"}).text
    assert "Copiado" in requests.get(f"{site.url}/catalog.js?language=es").text
    assert requests.get(f"{site.url}/static/js/camera.js").ok
