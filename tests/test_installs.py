import os
import shutil
import subprocess
import sys

import pytest

import run
from turnout_lib.files import PACKAGE


def test_a_read_only_install_with_no_home_works(tmp_path):
    """Root may write anywhere, so each folder that a cache could go to is blocked by a file instead."""
    package = shutil.copytree(PACKAGE, tmp_path / PACKAGE.name, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in {path.parent for path in package.rglob("*.py")}:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(tmp_path / "home"))
    code = "import turnout_lib as t; t.CurveClassifier, t.LabeledLDA; print(t.__file__)"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=os.environ | homes, capture_output=True, text=True
    )
    assert str(tmp_path) in done.stdout, done.stderr


@pytest.mark.parametrize("version", [(3, 10, 0), (3, 14, 0)])
def test_an_unsupported_python_is_told_so_before_anything_is_installed(monkeypatch, version):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"Use 3\.11"):
        patch.setattr(sys, "version_info", version)
        run.main("book")
