import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from turnout_lib import read_curves
from turnout_lib.files import SHIPPED


def test_help_imports_nothing_heavy():
    code = "import sys, turnout_lib.cli; print(*{'torch', 'numpy', 'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_the_version_is_the_newest_in_the_changelog(turnout):
    newest = re.search(r"^## (.+)$", (Path(__file__).parents[1] / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[1]
    assert turnout("--version").stdout == f"turnout {newest}\n"


@pytest.mark.parametrize(("kind", "name"), [("zyj7", "a.xlsx"), ("history", "b.parquet"), ("logs", "c")])
def test_what_is_simulated_can_be_inspected(turnout, tmp_path, kind, name):
    turnout("simulate", kind, "--count", 30, "--out", tmp_path / name)
    facts = json.loads(turnout("inspect", tmp_path / name, "--json").stdout)
    assert (facts.get("operations") or facts["logs"], facts["simulated"]) == (30, True)


def test_bad_input_gets_one_line_and_loses_nothing(turnout, tmp_path):
    (mine := tmp_path / "mine.csv").write_text("a,b\nx,y\n")
    for arguments in (["inspect", mine], ["simulate", "zd6", "--out", mine], ["diagnose", mine, "--out", tmp_path]):
        assert "mine.csv" in (said := turnout(*arguments, status=2).stderr)
        assert said.count("\n") == 1
    assert mine.read_text() == "a,b\nx,y\n"


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on file size")
def test_a_full_disk_leaves_the_last_report_and_model_whole(turnout, tmp_path):
    import resource

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    turnout("simulate", "zd6", "--count", 200, "--fault-share", 0, "--out", data := tmp_path / "x.csv")
    for command, out, written in (("diagnose", "r", "r/report.html"), ("train", "m", "m")):
        turnout(command, data, "--out", tmp_path / out)
        before = (tmp_path / written).read_bytes()
        assert "too large" in turnout(command, data, "--out", tmp_path / out, status=1, preexec_fn=fill).stderr
        assert (tmp_path / written).read_bytes() == before


def test_a_wheel_works_outside_the_checkout(tmp_path):
    def run(*arguments):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)], cwd=tmp_path, env=environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    run("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, SHIPPED)
    run("-m", "zipfile", "--extract", next(tmp_path.glob("*.whl")), "installed")
    assert "_shipped" in run("-c", "from turnout_lib.files import SHIPPED; print(SHIPPED)")
    run("-m", "turnout_lib", "chapters", "mine")
    run("-m", "turnout_lib", "build", "your-station", "--book", "mine")
    assert "Recorded results" in (tmp_path / "_build/html/your-station.html").read_text("utf-8")
    run("-m", "turnout_lib", "simulate", "s700k", "--count", 60, "--out", "x.csv")
    run("-m", "turnout_lib", "diagnose", "x.csv", "--out", "r")
    assert read_curves(tmp_path / "x.csv").meta["operation_id"][0] in (tmp_path / "r/operations.csv").read_text("utf-8")
