"""One edition of a book: which chapters it holds, what each runs on, and whether any of that has changed."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from importlib.machinery import PathFinder
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from turnout_lib.book.build.links import named_files
from turnout_lib.book.build.manual import MANUAL
from turnout_lib.book.build.render import configured_files
from turnout_lib.book.build.settings import chapter_settings, read_options
from turnout_lib.book.build.sources import FILE_SETTINGS, Chapter, chapters_of
from turnout_lib.book.build.staging import Report, Stage
from turnout_lib.book.build.store import Store, digest
from turnout_lib.errors import InputError
from turnout_lib.files import MARKER, PACKAGE, SHIPPED

#: The file of a site that says which edition it shows.
STAMP = ".edition"
#: The chapter whose table says which pages make each class's slides.
SYLLABUS = "syllabus"
#: One chapter more than there are cores, since each spends half a second waiting for its kernel to start and to end.
_DEFAULT_WORKERS = (os.cpu_count() or 1) + 1
#: The package of a user's class, in a setting such as ``package.module:Class``.
_PACKAGE_OF_CLASS = re.compile(r"'(\w+)[\w.]*:[\w.]+'")


class Edition:
    """The chapters ``names`` of ``book`` (by default, all), on the given data and settings, to be built in ``out``.

    A chapter runs again only if something that it depends on has changed. A chapter that isn't named keeps its page if
    that is still current or if it has no code to run, and otherwise gets a page saying that it wasn't built.
    """

    def __init__(
        self,
        book: Path,
        out: Path,
        names: Sequence[str] = (),
        quick: bool = False,
        curves: Path | None = None,
        logs: Path | None = None,
        labels: Path | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.book = book
        self.chapters = chapters = chapters_of(book)
        self.settings = settings or {}
        wanted = {Path(name).stem for name in names} or set(chapters)
        if strange := wanted - set(chapters):
            raise InputError(f"No chapter {strange.pop()!r}. Choose from: {', '.join(chapters)}.")
        self.parameters = _parameters(chapters, self.settings, quick, curves, logs, labels)
        self.keys = _keys(chapters, self.parameters)
        self.store = Store((out / MARKER / "chapters").resolve())
        self.front, *others = chapters
        #: The chapters, after the front page, that get their real pages.
        self.built = [name for name in others if name in wanted or self._version(name) or not chapters[name].has_code]

    def stamp(self) -> str:
        """A digest of all that the site is made from. It is empty while a chapter has yet to run."""
        if not (front := self.store.version(self._front_key())) or not all(map(self._version, self.built)):
            return ""
        patterns = ("_config.yml", "_toc.yml", "_static", "chapters/_static", "chapters/slides")
        files = [path for pattern in patterns for path in self.book.glob(pattern)]
        files += [chapter.translation for chapter in self.chapters.values() if chapter.translated]
        return digest([*files, *configured_files(self.book), MANUAL], front, list(self.chapters))

    def check_data(self) -> None:
        """Read the user's files once before anything runs, so that a bad one is refused at once."""
        has_data = any("curves" in chosen or "logs" in chosen for chosen in self.parameters.values())
        if not has_data or all(map(self._version, self.built)):
            return
        from turnout_lib.readers.curves import read_curves
        from turnout_lib.readers.logs import read_logs

        for kind, reader in (("curves", read_curves), ("logs", read_logs)):
            given = {(chosen[kind], chosen.get("labels")) for chosen in self.parameters.values() if kind in chosen}
            for path, labels in given:
                reader(path, labels, read_options(self.settings))

    def stage(self, folder: Path, report: Report, workers: int | None = None) -> None:
        """Run what has changed, and write the notebooks, results, tables and figures into ``folder``."""
        jobs = [(self.chapters[name], self.parameters[name], self.keys[name]) for name in self.built]
        with closing(Stage(folder, self.store, self.chapters.values(), report, len(self.built) + 1)) as stage:
            stage.add(jobs, workers or _DEFAULT_WORKERS)
            for name in set(self.chapters) - {self.front, *self.built}:
                stage.leave_out(self.chapters[name])
            parameters = self.parameters[self.front] | {"results": str((folder / "results").resolve())}
            stage.add([(self.chapters[self.front], parameters, self._front_key())], 1)

    def write_slides(self, folder: Path, report: Report) -> None:
        """Write ``html/slides`` into a staged ``folder``, if the book has a syllabus."""
        from turnout_lib.book.course.decks import write_decks

        if SYLLABUS in self.chapters:
            write_decks(self.chapters[SYLLABUS], folder, report)

    def _version(self, name: str) -> str:
        return self.store.version(self.keys[name])

    def _front_key(self) -> str:
        """The front page's key in the store. It covers the other chapters too, since the page shows their results."""
        return digest([], self.keys[self.front], [self._version(name) for name in self.built])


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
            if path and kind in declared:
                chosen |= {kind: path, "read": read}
                if labels and (
                    kind == "curves" or not curves
                ):  # with both kinds of data, the labels are for the curves
                    chosen["labels"] = labels
        chosen |= {key: str(Path(chosen[key]).resolve()) for key in FILE_SETTINGS if chosen.get(key)}
    return parameters


def _keys(chapters: Mapping[str, Chapter], parameters: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """For each chapter, a digest of what its results depend on: source, settings, data and installed code."""
    names = {chapter.path: name for name, chapter in chapters.items()}
    files = {
        name: [
            *(Path(parameters[name][key]) for key in FILE_SETTINGS if parameters[name].get(key)),
            *named_files(chapter, names),
            *_estimator_files(chapter, chapter.defaults | dict(parameters[name])),
        ]
        for name, chapter in chapters.items()
    }
    file_digests = {path: digest([path]) for path in set().union(*files.values())}
    # The date of a package's records changes when it is installed again, even if its version doesn't.
    records = (Path(getattr(package, "_path", "")) for package in distributions())
    installed = sorted({(path.name, path.stat().st_mtime_ns) for path in records if path.suffix == ".dist-info"})
    library_files = [*sorted(PACKAGE.rglob("*.py")), *sorted(PACKAGE.rglob("assets")), SHIPPED / "data"]
    library = digest(library_files, sys.version, installed)
    return {
        name: digest([], library, name, chapter.text, parameters[name], [file_digests[path] for path in files[name]])
        for name, chapter in chapters.items()
    }


def _estimator_files(chapter: Chapter, settings: Mapping[str, Any]) -> list[Path]:
    """The source files of each package that a setting takes a class from, so that editing one runs the chapter again."""
    files = []
    for package in _PACKAGE_OF_CLASS.findall(repr(settings)):
        found = PathFinder.find_spec(package, [str(chapter.path.parent), *sys.path, str(Path.cwd())])
        if found and found.submodule_search_locations:
            files += sorted(file for folder in found.submodule_search_locations for file in Path(folder).rglob("*.py"))
        elif found and found.origin:
            files.append(Path(found.origin))
    return files
