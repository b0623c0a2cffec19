"""The pages' scripts and wording, without a browser."""

import hashlib
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from deno import find_deno_bin

from turnout_lib.station.detect.terms import CHINESE
from turnout_lib.station.report.shell import uplot_file

ROOT = Path(__file__).parents[2]
FOLDERS = [ROOT / "turnout_lib" / "station" / part / "assets" for part in ("report", "serve")]
#: The files of uPlot 1.6.31 as its makers published them, in the npm package's ``dist``.
UPLOT = {
    "uplot.iife.min.js": "2d27e8ad3d228164525ce213f9dc716f39b4e3aee0cc773fb3491c96cf4921a2",
    "uplot.min.css": "df630c6a8d6f8eeaff264b50f73ce5b114f646ffd9a0bb74f049b0a00135fa04",
}


@pytest.mark.parametrize("command", [["lint"], ["fmt", "--check"], ["check", *(f / "main.js" for f in FOLDERS)]])
def test_the_scripts_pass_the_linter_the_formatter_and_the_type_checker(command, tmp_path):
    offline = os.environ | {"DENO_NO_UPDATE_CHECK": "1", "DENO_DIR": str(tmp_path), "NO_COLOR": "1"}
    done = subprocess.run([find_deno_bin(), *command], cwd=ROOT, env=offline, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_charts_library_is_its_makers_own_release():
    assert {name: hashlib.sha256(uplot_file(name).read_bytes()).hexdigest() for name in UPLOT} == UPLOT


def test_every_word_is_defined_once_and_has_the_same_blanks_in_both_languages():
    words = {}
    for folder in FOLDERS:  # the report can't use the server's words
        entries = yaml.compose((folder / "words.yml").read_text("utf-8")).value
        for key, pair in entries:
            assert key.value not in words
            words[key.value] = [text.value for text in pair.value]
        code = "".join(file.read_text("utf-8") for file in folder.glob("*.js"))
        assert set(re.findall(r'\b(?:word|column)\(\s*"([^"]+)"', code)) <= {*words, *CHINESE}
    for english, chinese in words.values():
        assert set(re.findall(r"\{(\d)", english)) == set(re.findall(r"\{(\d)", chinese)), english
