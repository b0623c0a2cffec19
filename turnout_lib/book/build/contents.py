"""A book's ``_toc.yml``, in any form that Jupyter Book takes, as one plain tree of files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml
from sphinx_external_toc.api import GlobItem, UrlItem
from sphinx_external_toc.parsing import MalformedError, parse_toc_data

from turnout_lib.errors import InputError
from turnout_lib.readers.text import read_text

PAGE_ENDINGS = (".md", ".ipynb", ".rst")
#: A page, in the default format of ``_toc.yml``: its ``file``, and ``subtrees`` that each have ``entries``.
Entry = dict[str, Any]


def read_contents(book: Path) -> Entry:
    """The front page's entry, with all others below it. Each ``file`` is a path, and each ``glob`` has been expanded."""
    try:
        written = yaml.safe_load(read_text(book / "_toc.yml"))
        if isinstance(written, dict):
            written = {key: value for key, value in written.items() if value}  # "parts:" with nothing under it yet
        site_map = parse_toc_data(written)
    except (yaml.YAMLError, MalformedError) as error:
        raise InputError(f"{book / '_toc.yml'}: {' '.join(str(error).split())}") from None
    listed = {name: page_file(book / name) for name in site_map}
    if missing := [name for name, path in listed.items() if not path]:
        raise InputError(f"{book / '_toc.yml'} lists {missing[0]}, but there is no such page.")
    seen = set(listed.values())

    def entries(item: Any) -> list[Entry]:
        if isinstance(item, UrlItem):
            return [asdict(item)]
        if isinstance(item, GlobItem):
            found = [path for path in _matching(book, item) if path not in seen]
            seen.update(found)
            return [{"file": path, "subtrees": []} for path in found]
        subtrees = [
            {key: value for key, value in asdict(tree).items() if key != "items"}
            | {"entries": [entry for below in tree.items for entry in entries(below)]}
            for tree in site_map[item].subtrees
        ]
        return [{"file": listed[item], "title": site_map[item].title, "subtrees": subtrees}]

    return entries(site_map.root.docname)[0]


def page_file(path: Path) -> Path | None:
    """The page at ``path``, which may lack its ending."""
    candidates = [path, *(Path(f"{path}{ending}") for ending in PAGE_ENDINGS)]
    return next((file.resolve() for file in candidates if file.suffix in PAGE_ENDINGS and file.is_file()), None)


def _matching(book: Path, pattern: str) -> list[Path]:
    """The pages that a glob stands for. Hidden folders and those such as ``_build`` hold none."""
    found = book.glob(re.sub(r"\*\*$", "**/*", pattern) + ".*")
    return sorted(
        path.resolve()
        for path in found
        if path.suffix in PAGE_ENDINGS and not any(part[0] in "._" for part in path.relative_to(book).parts)
    )


def files_of(entry: Entry) -> Iterator[Path]:
    """The pages at and below ``entry``, in reading order."""
    if "file" in entry:
        yield entry["file"]
    for tree in entry.get("subtrees", []):
        for below in tree["entries"][:: -1 if tree["reversed"] else 1]:
            yield from files_of(below)


def with_names(entry: Entry, names: Mapping[Path, str]) -> Entry:
    """The tree with each page's name in the place of its path, and without the empty lists that a ``_toc.yml`` forbids."""
    if "url" in entry:
        return entry
    trees = [tree for tree in entry["subtrees"] if tree["entries"]]
    subtrees = [tree | {"entries": [with_names(below, names) for below in tree["entries"]]} for tree in trees]
    named = entry | {"file": names[entry["file"]], "subtrees": subtrees}
    return {key: value for key, value in named.items() if value}
