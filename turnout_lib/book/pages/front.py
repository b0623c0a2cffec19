"""The front page's findings, from the results that the other chapters left."""

import json
from html import escape
from pathlib import Path
from typing import Any

from turnout_lib.book.build.sources import chapters_of
from turnout_lib.book.pages import show
from turnout_lib.evaluation.intervals import Interval
from turnout_lib.files import SHIPPED

_ENGLISH, _CHINESE = 0, 1


class Front:
    """The results in ``folder``. The evidence chapter leaves the ``summary`` that most of the page shows."""

    def __init__(self, folder: str) -> None:
        order = {name: place for place, name in enumerate(chapters_of(SHIPPED))}
        self.results = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(Path(folder).glob("*.json"))]
        self.results.sort(key=lambda result: order.get(result["chapter"], len(order)))
        self.summary = next((result["summary"] for result in self.results if "summary" in result), None)

    def data(self) -> None:
        """Say which data the book ran on and, if that is the reader's own, what was found in it."""
        own = "; ".join(sorted({result["source"] for result in self.results if result.get("own_data")}))
        if not own:
            show.banner(
                "important",
                "No accuracy here was measured on real turnout faults",
                "None are public. Turnout faults and on-board logs are simulated; the faults of two laboratory rigs, and "
                "the accident reports, are real.",
                zh=(
                    "本书没有任何准确率是在真实道岔故障上测得的",
                    "此类数据均未公开。道岔故障和车载日志为仿真数据；两个试验台的故障和事故报告为真实数据。",
                ),
            )
            return
        show.banner(
            "important",
            "This build ran on your files",
            f"The list below is about them ({own}). The sections after it come from the recorded studies, which are not "
            "on your data, and were not measured on real turnout faults.",
            zh=(
                "本次构建使用了您的文件",
                f"下面的列表来自这些文件（{own}）。其后各节来自预先记录的研究，既不是您的数据，也不是真实道岔故障。",
            ),
        )
        if any(result.get("quick") for result in self.results):
            show.quick_notice()
        show.bullets([point for result in self.results for point in _own_findings(result)])

    def section(self, name: str) -> None:
        """The summary's ``papers``, ``advice`` or ``rivals``, each sentence linked to its chapter."""
        if self.summary is None:
            show.say("The evidence chapter was not part of this build.", zh="本次构建未包含证据一章。")
        elif not self.summary[name]:
            show.say("There is nothing to list.", zh="无。")
        else:
            show.html(*(_linked(self.summary[name], language) for language in (_ENGLISH, _CHINESE)))

    def figure(self) -> None:
        """Each paper's score as published, leak-free and repaired, beside its rival's."""
        if self.summary is None:
            return
        from turnout_lib.plots import scores, style  # slow to import, and a partial build draws nothing

        style.use_style()
        groups: dict[str, dict[str, Interval]] = {}
        for mark in self.summary["figure"]:
            groups.setdefault(mark["series"], {})[mark["paper"]] = Interval(**mark["interval"])
        show.figure(
            scores.dots(groups, "accuracy (%)"),
            "Each paper's method under its own protocol, leak-free and repaired, beside its rival, with 95% intervals. "
            "Compare within a row: each paper has its own simulated data.",
            "recorded: simulated data",
            zh="各论文的方法按原评估方式、无泄露及改进后的得分，与其对比方法并列，附 95% 置信区间。"
            "各论文使用各自的仿真数据，请只在同一行内比较。",
        )


def _own_findings(result: dict[str, Any]) -> list[str]:
    if "needs" in result:
        return [f"{result['title']}: did not run to its end. {result['needs']}"]
    points = list(result.get("findings", []))
    if result.get("own_data") and "verdicts" in result:
        counts = "; ".join(f"{verdict}: {count}" for verdict, count in result["verdicts"].items() if count)
        points.append(f"{result['title']}. The paper's claims: {counts}.")
    return points


def _linked(sentences: list[dict[str, Any]], language: int) -> str:
    items = (
        f'<li><a href="{each["link"]}.html#{each.get("anchor", "")}"><b>{escape(each["title"][language])}</b></a>'
        f"{(': ', '：')[language]}{escape(each['text'][language])}</li>"
        for each in sentences
    )
    return f"<ul>{''.join(items)}</ul>"
