"""A class's work as it arrives: unpacking it, and finding whose each file is."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from turnout_lib.errors import InputError
from turnout_lib.methods.tokens import HAN
from turnout_lib.readers.sources import Source, is_collection, list_sources
from turnout_lib.readers.spelling import fold

#: A class's zip holds students' zips, which may hold one more.
_DEEPEST_ZIP = 3
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".bz2", ".xz", ".zipx")
#: What operating systems and editors leave among a student's files.
_LITTER = re.compile(r"(^|/)(\.|~\$|__MACOSX|__pycache__|thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
#: A run of digits or of letters, or one Chinese character, since Chinese has no spaces to end a name.
_WORD = re.compile(rf"\d+|[{HAN}]|[^\W\d_{HAN}]+")
#: A class list may give a student's number beside the name. A shorter number could be a year.
_STUDENT_NUMBER = re.compile(r"\d{5,}")


@dataclass
class HandIn:
    """One student's ``files``. ``held`` describes anything else that may be theirs, which the lecturer must look at."""

    files: list[Source] = field(default_factory=list)
    held: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Unopened:
    name: str
    reason: str


def sort_by_student(path: Path, students: Mapping[str, str]) -> tuple[dict[str, HandIn], list[str]]:
    """What each student handed in, from a folder or zip archive, and the names of the files that fit nobody.

    ``students`` gives the name of the student with each handout, such as ``{"01-Ada": "Ada"}``.
    """
    if not path.exists() or not is_collection(path):
        raise InputError(
            f"{path} is not a folder or a zip archive of the class's work. Unpack any other archive first."
        )
    found = [item for source in _sources(path) for item in _unpacked(source, _DEEPEST_ZIP - 1)]
    names = {handout: _names_for(handout, student) for handout, student in students.items()}
    shared = _shared_folders([item.name for item in found], names)
    work = {handout: HandIn() for handout in students}
    unsure: dict[str, list[str]] = {}
    for item in found:
        owners, named_in = _owners(item.name, shared, names)
        if len(owners) != 1:
            unsure[named_in] = owners
        elif isinstance(item, _Unopened):
            work[owners[0]].held.append(item.reason)
        else:
            work[owners[0]].files.append(item)
    for name, namesakes in unsure.items():
        for handout in namesakes:
            if not work[handout].files:
                work[handout].held.append(f"{name} may be theirs. Rename it after one of: {', '.join(namesakes)}.")
    return work, list(unsure)


def _names_for(handout: str, student: str) -> set[str]:
    """What a student's file may be named after: their handout, their name or their number."""
    names = (handout, student, _STUDENT_NUMBER.sub(" ", student), *_STUDENT_NUMBER.findall(student))
    return set(map(_words, names)) - {_words("")}


def _sources(path: Path) -> list[Source]:
    """The files in a folder or an archive. Archives among them stay shut, so that a broken one stops nothing else."""
    if not path.is_dir():
        return list_sources(path)
    return [
        Source(file.relative_to(path).as_posix(), file.read_bytes) for file in sorted(path.rglob("*")) if file.is_file()
    ]


def _unpacked(source: Source, depth: int) -> Iterator[Source | _Unopened]:
    """The file itself or, if it is a zip archive, those in it, down to ``depth`` archives within each other."""
    if _LITTER.search(source.name):
        return
    if source.path.suffix in _OTHER_ARCHIVES or (source.path.suffix == ".zip" and not depth):
        yield _Unopened(source.name, f"{source.name} is an archive that isn't opened here. Unpack it, and mark again.")
    elif source.path.suffix != ".zip":
        yield source
    else:
        try:
            with TemporaryDirectory() as scratch:
                Path(scratch, "work.zip").write_bytes(source.read())
                members = list_sources(Path(scratch, "work.zip"))
        except (InputError, OSError) as error:
            yield _Unopened(source.name, f"{source.name}{str(error).removeprefix('work.zip')}")
            return
        for member in members:
            yield from _unpacked(Source(f"{source.name}/{member.name}", member.load, member.archive), depth - 1)


def _shared_folders(paths: Collection[str], names: Mapping[str, set[str]]) -> int:
    """How many outer folders hold the whole class's work. Their names are ignored: "homework-01" is not student 01's."""
    split = [PurePosixPath(path).parts for path in paths]
    shared = 0
    while len({parts[: shared + 1] for parts in split}) == 1 and shared < len(split[0]) - 1:
        shared += 1
    below = {handout for path in paths for handout in _owners(path, shared, names)[0]}
    return shared if len(below) > 1 else 0


def _owners(path: str, skipped: int, names: Mapping[str, set[str]]) -> tuple[list[str], str]:
    """The handouts that a path may belong to, and the path as far as the folder or file that names them.

    The outermost name decides, so that a copy of Bob's folder in Ada's is Ada's. Those within it only tell namesakes apart.
    """
    parts = PurePosixPath(path).parts
    owners: list[str] = []
    named_in = "/".join(parts[: skipped + 1])
    for depth, part in enumerate(parts[skipped:], skipped + 1):
        words = _words(part)
        lengths = {
            handout: max((len(name) for name in names[handout] if name in words), default=0)
            for handout in owners or names
        }
        if longest := max(lengths.values()):  # "Ada King" is not Ada
            named_in = named_in if owners else "/".join(parts[:depth])
            owners = [handout for handout, length in lengths.items() if length == longest]
    return owners, named_in


def _words(text: str) -> str:
    """The words, each between spaces, so that Ada is found in ``2024Ada_v2`` but not in ``Adam``."""
    return " " + " ".join(_WORD.findall(fold(text))) + " "
