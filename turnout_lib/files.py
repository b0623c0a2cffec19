"""Where shipped files are, and how outputs are written so that a failure leaves the previous ones whole."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from turnout_lib.errors import InputError

PACKAGE = Path(__file__).parent
#: The folder that holds ``chapters/``, ``data/`` and ``docs/``: inside the package in a wheel, beside it in a checkout.
SHIPPED = PACKAGE / "_shipped" if (PACKAGE / "_shipped").is_dir() else PACKAGE.parent
#: The hidden folder, inside an output folder, that holds its lock, its scratch space and the digests of what was written.
MARKER = ".turnout"


def protect_inputs(output: Path, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is an input, or a folder that holds one."""
    for source in inputs:
        if source is not None and source.resolve().is_relative_to(output.resolve()):
            raise InputError(f"{source} is an input and writing to {output} could replace it. Choose another --out.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch file that takes the place of ``path`` once it has been written whole."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file name.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
        scratch = Path(folder) / path.name
        yield scratch
        scratch.replace(path)


@contextmanager
def publishing(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    """Yield a scratch folder whose entries ``names`` replace those in ``folder`` if the block succeeds.

    Nothing else in ``folder`` is touched, and entries of those names that we didn't write, or files that have been
    edited since, are never replaced.
    """
    names = list(names)
    ours = folder / MARKER
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give a folder as --out.")
    _protect_others_work(folder, names)
    ours.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(ours / "lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another turnout command is writing to {folder}. Wait, or choose another --out.") from None
    with lock:
        _finish_swap(folder)
        new = ours / "new"
        shutil.rmtree(new, ignore_errors=True)
        new.mkdir()
        try:
            yield new
            for name in names:
                with _receipt(folder, name).open("a") as receipt:
                    receipt.write(f"{_digest(new / name)}\n" if (new / name).is_file() else "")
            new.rename(ours / "ready")
        finally:
            shutil.rmtree(new, ignore_errors=True)
            _finish_swap(folder)


def _receipt(folder: Path, name: str) -> Path:
    """The file that shows that we wrote ``name``. For a file, it lists the digest of each version."""
    return folder / MARKER / f"wrote-{name}"


def _protect_others_work(folder: Path, names: list[str]) -> None:
    """Refuse to replace an entry that we didn't write, or a file that has been edited since."""
    for name in names:
        if (folder / name).exists() and not _receipt(folder, name).exists():
            raise InputError(f"{folder / name} exists and wasn't written by turnout. Choose another --out.")
    for name in names:
        path = folder / name
        if path.is_file() and _digest(path) not in _receipt(folder, name).read_text().split():
            raise InputError(f"{path} has been edited since it was written. Move it away, or choose another --out.")


def _digest(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:16]


def _finish_swap(folder: Path) -> None:
    """Move a complete output into place. After a kill in the middle of this, the next run finishes it."""
    ready = folder / MARKER / "ready"
    old = folder / MARKER / "old"
    shutil.rmtree(old, ignore_errors=True)
    if not ready.exists():
        return
    old.mkdir()
    for entry in sorted(ready.iterdir()):
        if (folder / entry.name).is_dir():
            (folder / entry.name).rename(old / entry.name)
        entry.replace(folder / entry.name)
    ready.rmdir()
    shutil.rmtree(old)
