"""Where shipped files are, and how outputs are written so that a failure leaves the previous ones whole."""

import hashlib
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from turnout_lib.errors import InputError

PACKAGE = Path(__file__).parent
#: Whether the library runs from the project's folder, where it may have been edited, and not from a wheel.
IS_CHECKOUT = not (PACKAGE / "_shipped").is_dir()
#: The folder that holds ``chapters/``, ``data/`` and ``docs/``: inside the package in a wheel, beside it in a checkout.
SHIPPED = PACKAGE.parent if IS_CHECKOUT else PACKAGE / "_shipped"
#: The hidden folder, inside an output folder, that holds its lock, its scratch space and the digests of what was written.
MARKER = ".turnout"
#: A virus scanner holds a new file open for a moment on Windows, so a refused move is tried again after these pauses.
_PAUSES_S = (0.02, 0.1, 0.3, 0.6)


class FileInUseError(PermissionError):
    """An output can't be replaced, because another program has it open. Only Windows locks files in this way."""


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
        _move(scratch, path)


@contextmanager
def publishing(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    """Yield a scratch folder whose files and folders ``names`` replace those in ``folder``: all of them, or none.

    If the block fails, or another program has one of the old files open, ``folder`` stays as it was. Nothing else in it
    is touched, and entries of those names that we didn't write, or files that have been edited since, are never replaced.
    """
    names = list(names)
    ours = folder / MARKER
    check_outputs(folder, names)
    ours.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(ours / "lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another turnout command is writing to {folder}. Wait, or choose another --out.") from None
    with lock:
        if (ours / "ready").exists():  # the last run was killed while it moved its output into place
            _swap(folder)
        new = ours / "new"
        shutil.rmtree(new, ignore_errors=True)
        new.mkdir()
        try:
            yield new
            for name in names:
                with _receipt(folder, name).open("a") as receipt:
                    receipt.write(f"{_digest(new / name)}\n" if (new / name).is_file() else "")
            _move(new, ours / "ready")
            _swap(folder)
        finally:
            shutil.rmtree(new, ignore_errors=True)


def check_outputs(folder: Path, names: Iterable[str]) -> None:
    """Refuse, before any work is done, to replace what we didn't write, what has been edited since, or what is open."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give a folder as --out.")
    present = [folder / name for name in names if (folder / name).exists()]
    for path in present:
        if not _receipt(folder, path.name).exists():
            raise InputError(f"{path} exists and wasn't written by turnout. Choose another --out.")
    for path in present:
        for file in filter(_is_open, _files_in(path)):
            _move(file, file)  # waits a moment for it to be closed, and then names it
        if path.is_file() and _digest(path) not in _receipt(folder, path.name).read_text().split():
            raise InputError(f"{path} has been edited since it was written. Move it away, or choose another --out.")


def _receipt(folder: Path, name: str) -> Path:
    """The record that turnout wrote the output ``name``. If that output is a file, it lists the digest of each version written."""
    return folder / MARKER / f"wrote-{name}"


def _digest(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:16]


def _swap(folder: Path) -> None:
    """Move the complete output in ``ready`` into place. If one entry can't be moved, put back those that were."""
    ready = folder / MARKER / "ready"
    old = folder / MARKER / "old"
    shutil.rmtree(old, ignore_errors=True)
    old.mkdir(exist_ok=True)
    with ExitStack() as undo:
        undo.callback(shutil.rmtree, ready, ignore_errors=True)
        for entry in sorted(ready.iterdir()):
            target, previous = folder / entry.name, old / entry.name
            if target.is_file():  # copied, not moved, so that there is no moment without it
                shutil.copy2(target, previous)
                _move(entry, target)
                undo.callback(_move, previous, target)
                continue
            if target.is_dir():
                _move(target, previous)
                undo.callback(_move, previous, target)
            _move(entry, target)
            undo.callback(_move, target, entry)
        undo.pop_all()
    ready.rmdir()
    shutil.rmtree(old, ignore_errors=True)


def _move(source: Path, target: Path) -> None:
    """Rename a file or folder over ``target``, or say which open file prevents it."""
    for pause in (0, *_PAUSES_S):
        time.sleep(pause)
        with suppress(PermissionError):
            source.replace(target)
            return
    held = next(filter(_is_open, _files_in(target) + _files_in(source)), target if target.exists() else source)
    raise FileInUseError(
        f"{held} is open in another program, such as Excel, or is read-only. Close it and try again. Nothing was changed."
    )


def _files_in(path: Path) -> list[Path]:
    """A file itself, or those below a folder."""
    return [file for file in (path, *path.rglob("*")) if file.is_file()]


def _is_open(path: Path) -> bool:
    """Windows refuses to rename an open file, even to its own name."""
    try:
        path.replace(path)
    except PermissionError:
        return True
    return False
