"""Chinese pages: the executed English notebook, with its prose replaced. No code is copied, and none runs again.

A *passage* is the prose between two code cells. ``chapters/zh/NAME.md`` holds the Chinese passages of
``chapters/NAME.md``, each under a line ``% passage DIGEST`` that identifies the English text which it translates. An
edit of the English changes its digest, which is how a translation is known to have fallen behind.

A page of the manual is translated in the same way, in ``docs/zh``. It has no code cells, so it is one passage.
"""

import copy
import hashlib
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from turnout_lib.book.build.sources import CHINESE_SUFFIX, Chapter, chapters_of
from turnout_lib.errors import InputError
from turnout_lib.files import SHIPPED, replacing
from turnout_lib.readers.text import read_text

Notebook = dict[str, Any]

_HEADER = re.compile(r"^% passage *(\w*) *$", re.MULTILINE)
_PAGE_LINK = re.compile(r"\]\(([\w-]+)\.md(#[^)]*)?\)")
_NOTICE = "*本书的中文译文由语言模型撰写，未经人工审校；如有出入，以英文为准。代码、程序输出和部分图中文字保留英文。*"
_BEHIND = "*以下内容的英文已经修改，译文尚未更新，因此显示英文。*"
_PROMPTS = {
    "solution": {"code_prompt_show": "显示参考答案", "code_prompt_hide": "隐藏参考答案"},
    "parameters": {"code_prompt_show": "显示本页的设置"},
    "injected-parameters": {"code_prompt_show": "显示本次构建的设置"},
}
_CODE_PROMPTS = {"code_prompt_show": "显示代码", "code_prompt_hide": "隐藏代码"}


def english_passages(chapter: Chapter) -> list[str]:
    """The chapter's prose, as it stands between its code cells."""
    return [cell.source for cell in chapter.notebook().cells if cell.cell_type == "markdown"]


def chinese_passages(chapter: Chapter) -> list[tuple[str, str]]:
    """Each passage of the translation, after the digest of the English that it was made from."""
    _, *parts = _HEADER.split(read_text(chapter.translation).replace("\r\n", "\n"))
    return [(digest, text.strip()) for digest, text in zip(parts[::2], parts[1::2], strict=True)]


def digest_of(passage: str) -> str:
    """A short name for an English passage. Breaking its lines elsewhere doesn't change it."""
    return hashlib.sha256(" ".join(passage.split()).encode()).hexdigest()[:8]


def untranslated(chapter: Chapter) -> list[str]:
    """The English passages that are new, or have changed since they were translated."""
    known = dict(chinese_passages(chapter))
    return [passage for passage in english_passages(chapter) if not known.get(digest_of(passage))]


def stamp(chapter: Chapter) -> None:
    """Declare the translation current: pair its passages with the English ones in order, and write their digests."""
    if not chapter.translated:
        raise InputError(f"{chapter.name} has no translation. Write it in {chapter.translation}.")
    english = english_passages(chapter)
    chinese = [text for _, text in chinese_passages(chapter)]
    if len(english) != len(chinese):
        raise InputError(
            f"{chapter.name} has {len(english)} passages between its code cells, and its translation has "
            f"{len(chinese)}. Begin each with a line '% passage'."
        )
    blocks = [f"% passage {digest_of(source)}\n\n{text}\n" for source, text in zip(english, chinese, strict=True)]
    with replacing(chapter.translation) as scratch:
        scratch.write_text("\n".join(blocks), encoding="utf-8")


def translated_manual() -> dict[str, Chapter]:
    """The pages of the manual that have a translation."""
    return {path.stem: Chapter(SHIPPED / "docs" / path.name) for path in sorted(SHIPPED.glob("docs/zh/*.md"))}


def review(book: Path, current: Collection[str] = ()) -> list[str]:
    """Stamp the chapters named in ``current``, then describe each passage of the book that is still behind."""
    chapters = (translated_manual() if book == SHIPPED else {}) | chapters_of(book)
    for name in current:
        if name not in chapters:
            raise InputError(f"No chapter {name!r}. Choose from: {', '.join(chapters)}.")
        stamp(chapters[name])
    return [
        f"{chapter.path.parent.name}/zh/{chapter.path.name} lacks this passage:\n% passage {digest_of(passage)}\n{passage}"
        for chapter in chapters.values()
        if chapter.translated
        for passage in untranslated(chapter)
    ]


def in_chinese(notebook: Notebook, chapter: Chapter) -> Notebook:
    """A copy of the chapter's notebook, executed or not, in Chinese. A passage that has fallen behind stays English."""
    notebook = copy.deepcopy(notebook)
    known = dict(chinese_passages(chapter))
    prose = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    # An executed chapter may have stopped early, for want of labels.
    for cell, english in zip(prose, english_passages(chapter), strict=False):
        cell["source"] = known.get(digest_of(english)) or after_heading(english, _BEHIND)
    prose[0]["source"] = after_heading(prose[0]["source"], _NOTICE)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            _translate_outputs(cell)
    return notebook


def link_notebooks(text: str, chinese: Collection[str] = ()) -> str:
    """Point links to chapters at their notebooks; for those named in ``chinese``, at the Chinese one.

    A link to a heading stays with the English page, since the Chinese one has other headings.
    """

    def relink(link: re.Match[str]) -> str:
        name = link[1]
        heading = link[2] or ""
        suffix = CHINESE_SUFFIX if name in chinese and not heading else ""
        return f"]({name}{suffix}.ipynb{heading})"

    text = _PAGE_LINK.sub(relink, text)
    return link_chinese_manual(text, "../docs/") if chinese else text


def link_chinese_manual(text: str, folder: str) -> str:
    """Point links to whole pages of the manual, which lies in ``folder``, at their Chinese twins where they have one."""
    for name in translated_manual():
        text = text.replace(f"]({folder}{name}.md)", f"]({folder}{name}{CHINESE_SUFFIX}.md)")
    return text


def after_heading(passage: str, remark: str) -> str:
    """The passage with a remark under its heading or, if it has none, before it."""
    if not passage.startswith("#"):
        return f"{remark}\n\n{passage}"
    heading, _, rest = passage.partition("\n")
    return f"{heading}\n\n{remark}\n{rest}"


def _translate_outputs(cell: dict[str, Any]) -> None:
    """Use the Chinese that ``book.pages.show`` left beside an output."""
    display = cell["metadata"].setdefault("mystnb", {})
    display.update(_CODE_PROMPTS)
    for tag in cell["metadata"].get("tags", []):
        display.update(_PROMPTS.get(tag, {}))
    for output in cell["outputs"]:
        chinese = output.get("metadata", {}).pop("zh", "")
        if chinese and "text/html" in output["data"]:
            output["data"]["text/html"] = chinese
        elif chinese:
            output["metadata"]["alt"] = chinese
