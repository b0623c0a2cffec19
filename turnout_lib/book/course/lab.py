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


def notebook_folder(book: Path) -> Path:
    """A book's chapters, or the folder itself if it holds notebooks."""
    if (book / "chapters").is_dir():
        return book / "chapters"
    if any(book.glob("*.ipynb")):
        return book
    raise InputError(
        f"{book} has no chapters folder and no notebooks. Make them with 'turnout chapters DIR' or 'turnout notebooks DIR'."
    )


def open_lab(book: Path, arguments: Sequence[str]) -> int:
    """Run JupyterLab on a book or on student notebooks until it is closed. The user's Jupyter settings are left alone."""
    folder = notebook_folder(book)
    with TemporaryDirectory() as config:
        Path(config, "labconfig").mkdir()
        Path(config, "labconfig", "default_setting_overrides.json").write_text(json.dumps(_VIEWERS))
        paths = os.pathsep.join(filter(None, [config, os.environ.get("JUPYTER_CONFIG_PATH")]))
        command = [sys.executable, "-m", "jupyterlab", str(folder), *arguments]
        return subprocess.run(command, env=os.environ | {"JUPYTER_CONFIG_PATH": paths}).returncode
