"""The files of a chapter's tables and figures: naming them, writing them out, and linking to them from the page."""

import re
from collections.abc import Collection, Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from turnout_lib.book.build.translation import Notebook

FOLDERS = ("tables", "figures")
#: For each ending, the folder of such files and the words of a link to one.
_KINDS = {".csv": ("tables", "CSV"), ".tex": ("tables", "LaTeX"), ".svg": ("figures", "SVG")}
#: Names are kept short, since Windows allows only 260 characters in a whole path.
_NAME_LENGTH = 40
_CLAUSE_END = re.compile(r"[.,:;?] |[(，。：；（]")
#: Words that a name neither begins nor ends with.
_SMALL_WORDS = frozenset("a an and as at by each for from in is of on that the to under with".split())  # noqa: SIM905
#: Windows keeps these names for devices, whatever their ending.
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def write_downloads(notebook: Notebook, chapter: str, folder: Path) -> None:
    """Move the files out of the notebook's outputs into ``folder``. Each output keeps its ``name``, and their paths."""
    exhibits = [output["metadata"] for output in _outputs(notebook) if output["metadata"].get("files")]
    taken: dict[str, set[str]] = {home: set() for home in FOLDERS}
    for exhibit in sorted(exhibits, key=lambda exhibit: not exhibit.get("name")):  # a given name has first choice
        files = exhibit.pop("files")
        home, _ = _KINDS[next(iter(files))]
        wanted = "-".join(_words(exhibit.get("name", ""))) or _name_from(exhibit["caption"]) or home.removesuffix("s")
        exhibit["name"] = name = _free_name(wanted, taken[home])
        taken[home].add(name)
        exhibit["downloads"] = [f"{home}/{chapter}/{name}{ending}" for ending in files]
        (folder / home / chapter).mkdir(exist_ok=True)
        for path, text in zip(exhibit["downloads"], files.values(), strict=True):
            (folder / path).write_bytes(text.encode())


def link_downloads(notebook: Notebook) -> None:
    """Under each table and figure, put links to its files, relative to a page of the site."""
    for cell in notebook["cells"]:
        if "outputs" in cell:
            cell["outputs"] = [shown for output in cell["outputs"] for shown in _with_links(output)]


def _with_links(output: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield output
    if not (paths := output.get("metadata", {}).get("downloads")):
        return
    anchors = (
        f'<a href="{quote(path)}" title="{escape(path)}" download>{_KINDS[Path(path).suffix][1]}</a>' for path in paths
    )
    links = f'<p class="downloads">{" ".join(anchors)}</p>'
    markup = "".join(output["data"].get("text/html", ""))
    if markup.endswith("</details>"):  # the links are folded away with their table
        output["data"]["text/html"] = f"{markup.removesuffix('</details>')}{links}</details>"
    elif markup:
        output["data"]["text/html"] = markup + links
    else:
        yield {"output_type": "display_data", "data": {"text/html": links}, "metadata": {}}


def _outputs(notebook: Notebook) -> Iterator[dict[str, Any]]:
    return (output for cell in notebook["cells"] for output in cell.get("outputs", []) if "metadata" in output)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub("['’]", "", text.lower()))


def _name_from(caption: str) -> str:
    """The first clause of a caption, as a file's name: "The share of faults, by severity" gives share-of-faults."""
    words = _words(_CLAUSE_END.split(caption)[0])
    while words and words[0] in _SMALL_WORDS:
        del words[0]
    while len(words) > 1 and (len("-".join(words)) > _NAME_LENGTH or words[-1] in _SMALL_WORDS):
        del words[-1]
    return "-".join(words)[:_NAME_LENGTH]


def _free_name(wanted: str, taken: Collection[str]) -> str:
    names = (wanted, *(f"{wanted}-{number}" for number in range(2, len(taken) + 3)))
    return next(name for name in names if name not in taken and not _DEVICE.fullmatch(name))
