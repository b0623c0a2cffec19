"""An editable copy of the book, and JupyterLab set up to open its chapters as notebooks."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from turnout_lib.errors import InputError
from turnout_lib.files import SHIPPED

_VIEWERS = {
    "@jupyterlab/docmanager-extension:plugin": {
        "defaultViewers": {"markdown": "Jupytext Notebook", "myst": "Jupytext Notebook"}
    }
}


def copy_book(folder: Path) -> None:
    """Copy the chapters, ``_config.yml`` and ``_toc.yml`` into a new or empty folder."""
    if folder.is_file() or (folder.exists() and any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Choose a new one, so that no edit of yours is lost.")
    shutil.copytree(SHIPPED / "chapters", folder / "chapters")
    for name in ("_config.yml", "_toc.yml"):
        shutil.copy(SHIPPED / name, folder)


def open_lab(book: Path, arguments: Sequence[str]) -> int:
    """Run JupyterLab on a book's chapters until it is closed. The user's own Jupyter settings are left as they are."""
    if not (book / "chapters").is_dir():
        raise InputError(f"{book} has no chapters folder. Make a copy with: turnout chapters FOLDER")
    with TemporaryDirectory() as config:
        Path(config, "labconfig").mkdir()
        Path(config, "labconfig", "default_setting_overrides.json").write_text(json.dumps(_VIEWERS))
        paths = os.pathsep.join(filter(None, [config, os.environ.get("JUPYTER_CONFIG_PATH")]))
        command = [sys.executable, "-m", "jupyterlab", str(book / "chapters"), *arguments]
        return subprocess.run(command, env=os.environ | {"JUPYTER_CONFIG_PATH": paths}).returncode
