"""Build the book: run what changed, render, and swap the new site in only when it is whole."""

import hashlib
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from turnout_lib.book.build.manual import MANUAL
from turnout_lib.book.build.render import render
from turnout_lib.book.build.settings import chapter_settings, read_options
from turnout_lib.book.build.sources import FILE_SETTINGS, Chapter, chapters_of
from turnout_lib.errors import InputError
from turnout_lib.files import MARKER, PACKAGE, SHIPPED, protect_inputs, publishing

OUTPUTS = ("html", "notebooks", "results", "tables", "figures")
#: The chapter whose table says which pages make each class's slides.
SYLLABUS = "syllabus"
Report = Callable[[str], Any]


def build(
    names: Sequence[str] = (),
    *,
    out: Path = Path("_build"),
    quick: bool = False,
    curves: Path | None = None,
    logs: Path | None = None,
    labels: Path | None = None,
    settings: Mapping[str, Any] | None = None,
    book: Path = SHIPPED,
    workers: int | None = None,
    report: Report = print,
) -> Path:
    """Build the chapters ``names`` (by default, all) into ``out``, and return the path of the front page.

    A chapter runs again only if its source, its settings, its data or the library has changed. A chapter that isn't
    named keeps its page if that is still current, and otherwise gets a page saying that it wasn't built.
    """
    chapters = chapters_of(book)
    settings = settings or {}
    wanted = {Path(name).stem for name in names} or set(chapters)
    if strange := wanted - set(chapters):
        raise InputError(f"No chapter {strange.pop()!r}. Choose from: {', '.join(chapters)}.")
    for name in (*OUTPUTS, MARKER):
        protect_inputs(out / name, [curves, logs, labels])
    parameters = _parameters(chapters, settings, quick, curves, logs, labels)
    keys = _keys(chapters, parameters)
    store = out / MARKER / "chapters"
    stored = {name for name in chapters if (store / f"{keys[name]}.ipynb").exists()}
    front, *others = chapters
    built = [name for name in others if name in wanted or name in stored or not chapters[name].defaults]
    keys[front] = _digest([], keys[front], [keys[name] for name in built])
    translations = {name: chapter.translation for name, chapter in chapters.items() if chapter.translated}
    edition = _digest(
        [
            book / "_config.yml",
            book / "_toc.yml",
            *book.glob("chapters/_static"),
            *book.glob("chapters/slides"),
            MANUAL,
            *translations.values(),
        ],
        keys[front],
    )
    stamp = out / "html" / ".edition"
    if stamp.exists() and stamp.read_text() == edition and all((out / name).exists() for name in OUTPUTS):
        report("Nothing has changed.")
        return out / "html" / "index.html"
    if not stored.issuperset(built):
        _check_data(parameters, settings)
    with publishing(out, OUTPUTS) as new:
        from turnout_lib.book.build.staging import Stage
        from turnout_lib.book.course.decks import write_decks

        stage = Stage(new, store, keys, report, len(built) + 1, translations)
        stage.add([(chapters[name], parameters[name]) for name in built], workers or os.cpu_count() or 1)
        for name in set(others) - set(built):
            stage.leave_out(chapters[name])
        stage.add([(chapters[front], parameters[front] | {"results": str((new / "results").resolve())})], 1)
        report("Rendering the site")
        render(book, new / "notebooks", out / MARKER / "render", new / "html")
        if SYLLABUS in chapters:
            write_decks(chapters[SYLLABUS], new, report)
        (new / "html" / stamp.name).write_text(edition)
    return out / "html" / "index.html"


def _parameters(
    chapters: Mapping[str, Chapter],
    settings: Mapping[str, Any],
    quick: bool,
    curves: Path | None,
    logs: Path | None,
    labels: Path | None,
) -> dict[str, dict[str, Any]]:
    if labels and not (curves or logs):
        raise InputError("--labels needs --curves or --logs.")
    read = read_options(settings).model_dump(exclude_defaults=True)
    parameters = chapter_settings(settings, chapters)
    for name, chosen in parameters.items():
        declared = chapters[name].defaults
        if quick and "quick" in declared:
            chosen["quick"] = True
        for kind, path in (("curves", curves), ("logs", logs)):
            if path and kind in declared:  # with both kinds of data, --labels is the curves'; logs bring their own
                chosen |= {kind: path, "read": read}
                if labels and (kind == "curves" or not curves):
                    chosen["labels"] = labels
        chosen |= {key: str(Path(chosen[key]).resolve()) for key in FILE_SETTINGS if chosen.get(key)}
    return parameters


def _keys(chapters: Mapping[str, Chapter], parameters: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """For each chapter, a digest of all that its results depend on: source, settings, data and installed code."""
    files = {name: [chosen[key] for key in FILE_SETTINGS if chosen.get(key)] for name, chosen in parameters.items()}
    file_digests = {path: _digest([Path(path)]) for path in set().union(*files.values())}
    installed = sorted(str(getattr(package, "_path", "")) for package in distributions())
    library_files = [*sorted(PACKAGE.rglob("*.py")), *sorted(PACKAGE.rglob("assets")), SHIPPED / "data"]
    library = _digest(library_files, sys.version, installed)
    return {
        name: _digest([], library, chapter.text, parameters[name], [file_digests[path] for path in files[name]])
        for name, chapter in chapters.items()
    }


def _check_data(parameters: Mapping[str, Mapping[str, Any]], settings: Mapping[str, Any]) -> None:
    """Read the user's files once before anything runs, so that a bad one is refused at once."""
    from turnout_lib.readers.curves import read_curves
    from turnout_lib.readers.logs import read_logs

    for kind, reader in (("curves", read_curves), ("logs", read_logs)):
        for path, labels in {(p[kind], p.get("labels")) for p in parameters.values() if kind in p}:
            reader(path, labels, read_options(settings))


def _digest(paths: Iterable[Path], *facts: Any) -> str:
    """A short name for these ``facts``, and for the names and contents of the files at or below ``paths``."""
    digest = hashlib.sha256(repr(facts).encode())
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder.")
        files = sorted(entry for entry in path.rglob("*") if entry.is_file()) if path.is_dir() else [path]
        for file in files:
            with file.open("rb") as content:
                digest.update(
                    os.fsencode(file.relative_to(path.parent)) + hashlib.file_digest(content, "sha256").digest()
                )
    return digest.hexdigest()[:20]
