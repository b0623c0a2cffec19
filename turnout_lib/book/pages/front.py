"""The front page's findings, from the results that the other chapters left."""

import json
import re
from html import escape
from pathlib import Path
from typing import Any

from turnout_lib.book.build.sources import CHINESE_SUFFIX, chapters_of
from turnout_lib.book.pages import show
from turnout_lib.files import SHIPPED
from turnout_lib.plots import curves, style
from turnout_lib.simulate.fleet import simulate_fleet

_ENGLISH, _CHINESE = _LANGUAGES = (0, 1)
_HEADINGS = [
    ("Method", "方法"),
    ("As published", "按原论文"),
    ("Leak-free", "无泄露"),
    ("Its rival", "对比方法"),
    ("What we found", "我们的发现"),
]
_LINK = re.compile(r"\[(.+?)\]\(([\w-]+)\)")
_CODE = re.compile("`(.+?)`")


class Front:
    """The results in ``folder``. The evidence chapter leaves the ``summary`` that most of the page shows."""

    def __init__(self, folder: str) -> None:
        self.chapters = chapters_of(SHIPPED)
        order = {name: place for place, name in enumerate(self.chapters)}
        self.results = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(Path(folder).glob("*.json"))]
        self.results.sort(key=lambda result: order.get(result["chapter"], len(order)))
        self.summary: dict[str, Any] = next((each["summary"] for each in self.results if "summary" in each), {})
        self.own_files = "; ".join(sorted({result["source"] for result in self.results if result.get("own_data")}))

    def own_findings(self) -> None:
        """If the book ran on the reader's own data, say so, and what was found in it."""
        if not self.own_files:
            return
        show.banner(
            "important",
            "This build ran on your files",
            f"The list below is about them ({self.own_files}). The rest of the page comes from the recorded studies, "
            "which are not on your data, and were not measured on real turnout faults.",
            zh=(
                "本次构建使用了您的文件",
                f"下面的列表来自这些文件（{self.own_files}）。本页其余内容来自预先记录的研究，既不是您的数据，也不是真实道岔故障。",
            ),
        )
        if any(result.get("quick") for result in self.results):
            show.quick_notice()
        show.bullets([point for result in self.results for point in _own_findings(result)])

    def curves(self, seed: int) -> None:
        """A healthy throw and two faulty ones."""
        style.use_style()
        throws = simulate_fleet("ZD6", dict.fromkeys(["normal", "slow unlocking", "obstruction"], 1), 1, seed, (0.8, 1))
        show.figure(
            curves.by_class(throws),
            "A healthy throw of a simulated ZD6 machine, and two faults, each shaded, over the healthy curve in grey.",
            "simulated data",
            zh="仿真 ZD6 转辙机的一次正常动作，以及解锁缓慢和卡阻两种故障。阴影为故障所在，灰线为正常曲线。",
            name="three-throws",
        )

    def lead(self) -> None:
        """The finding, which method to use, and what data that rests on."""
        if self._has_summary():
            show.html(*(self._each("p", self.summary["lead"], language) for language in _LANGUAGES))
        if not self.own_files:
            show.banner(
                "important",
                "No accuracy here was measured on real turnout faults",
                "We found no public set of them. The real faults here are those of two laboratory rigs.",
                zh=(
                    "本书没有任何准确率是在真实道岔故障上测得的",
                    "我们没有找到此类公开数据。书中的真实故障来自两个试验台。",
                ),
            )

    def papers(self) -> None:
        """A row for each paper."""
        if self._has_summary():
            show.html(*(self._table(language) for language in _LANGUAGES))

    def ours(self) -> None:
        """How our own methods do, and where they lose."""
        if self._has_summary():
            show.html(*(f"<ul>{self._each('li', self.summary['ours'], language)}</ul>" for language in _LANGUAGES))

    def _has_summary(self) -> bool:
        if not self.summary:
            show.say("The evidence chapter was not part of this build.", zh="本次构建未包含证据一章。")
        return bool(self.summary)

    def _table(self, language: int) -> str:
        head = self._each("th", _HEADINGS, language)
        rows = "".join(f"<tr>{self._each('td', row, language)}</tr>" for row in self.summary["papers"])
        table = f'<table class="book-table"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
        return f'<div class="table-scroll" tabindex="0">{table}</div>'

    def _each(self, tag: str, sentences: list[Any], language: int) -> str:
        """Each sentence in an element of its own, with its links and code marked up."""

        def link(found: re.Match[str]) -> str:
            twin = language == _CHINESE and self.chapters[found[2]].translated
            return f'<a href="{found[2]}{CHINESE_SUFFIX * twin}.html">{found[1]}</a>'

        marked = (_LINK.sub(link, _CODE.sub(r"<code>\1</code>", escape(each[language]))) for each in sentences)
        return "".join(f"<{tag}>{text}</{tag}>" for text in marked)


def _own_findings(result: dict[str, Any]) -> list[str]:
    if "needs" in result:
        return [f"{result['title']}: did not run to its end. {result['needs']}"]
    points = list(result.get("findings", []))
    if result.get("own_data") and "verdicts" in result:
        counts = "; ".join(f"{verdict}: {count}" for verdict, count in result["verdicts"].items() if count)
        points.append(f"{result['title']}. The paper's claims: {counts}.")
    return points
