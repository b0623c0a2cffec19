"""A station's diagnosis on a page."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from turnout_lib.book.pages import show
from turnout_lib.book.pages.page import Page
from turnout_lib.notes import Note, counted, in_language
from turnout_lib.plots.findings import control_chart, marked, trends
from turnout_lib.station.detect.terms import CHINESE, EXPLAINED, FAULT, FLAGGED
from turnout_lib.station.detect.trends import MIN_HISTORY
from turnout_lib.station.diagnosis import Diagnosis
from turnout_lib.station.report.page import curve_report
from turnout_lib.station.report.review import review_of

#: The report on more operations than this would make the page too heavy.
MOST_EMBEDDED = 3000
#: How many throws a figure shows.
SHOWN = 6
_HEADINGS = {
    "turnout": "道岔", "status": "状态", "diagnosis": "诊断", "reason": "依据", "check_first": "首先检查", "throws": "动作次数",
    "rank": "排序", "last_status": "最近状态", "wear": "劣化", "measure": "特征量", "limit_date": "预计到限日期",
    "limit_date_soonest": "最早到限日期", "false alarms per 1,000": "每千次误报", "clear faults flagged": "明显故障检出率",
    "flags that are no fault": "标出但并非故障", "right stage and symptom": "阶段和症状正确", "right name": "名称正确",
    "wrong name and stage": "名称和阶段都错", "mild flagged": "轻微故障检出率", "moderate flagged": "中度故障检出率",
    "gross flagged": "严重故障检出率", "new kinds flagged": "新类型检出率",
    "alarms that open on a harmless throw": "由无害动作引起的报警",
    "within a factor of two": "误差在两倍以内", "within the 90% interval": "落在 90% 区间内",
}  # fmt: skip


def _table(rows: pd.DataFrame, columns: list[str], caption: str, zh: str) -> None:
    """These columns of a diagnosis' table, in both languages."""
    translated = rows[columns].infer_objects().replace(CHINESE)  # pandas 2 warns if replace has to infer the types
    chinese = pd.DataFrame({_HEADINGS[name]: rows.get(f"{name}_zh", translated[name]) for name in columns})
    show.table(rows[columns], caption, False, zh=(chinese, zh))


def scores(table: pd.DataFrame, caption: str, zh: str) -> None:
    """A table of recorded scores, with its headings in both languages."""
    show.table(table, caption, zh=(table.rename(columns=_HEADINGS), zh))


def finding(note: Note) -> None:
    """A sentence in both languages."""
    show.say(note, note.zh)


def two_charts(page: Page, change: np.ndarray, sudden: Sequence[int], lasting: Sequence[int], bound: float) -> None:
    """What each control chart finds in one made-up measure."""
    page.figure(
        control_chart(change, {"first chart: sudden": sudden, "second chart: lasting": lasting}, bound),
        "The first chart finds the one hard throw, though it lies within the bounds, but misses the slow fall, which its average "
        f"follows. The second chart flags that fall from throw {lasting[0]} on.",
        "a made-up measure",
        zh=f"第一张图发现了那次沉重的动作，尽管它在界限之内；但它的平均值跟随了缓慢的下降，所以发现不了这一下降。"
        f"第二张图从第 {lasting[0]} 次动作起报告这一下降。",
    )


def flagged(page: Page, diagnosis: Diagnosis) -> None:
    """How many throws were flagged, and a typical one of each of the commonest diagnoses."""
    operations = diagnosis.operations
    found = operations[operations["status"].isin(FLAGGED)]
    faults = int((found["status"] == FAULT).sum())
    told = f"{counted(faults, 'fault')} and {counted(len(found) - faults, 'warning')}"
    show.say(
        f"{counted(len(operations), 'operation')} ({page.source}) gave {told}.",
        f"在 {len(operations):,} 次动作中（{page.source}），{faults:,} 次判为故障，{len(found) - faults:,} 次判为预警。",
    )
    show.keep(findings=[told] * page.own, operations=len(operations), faults=faults, warnings=len(found) - faults)
    if len(found):
        found = _typical(found)
        page.figure(
            marked(diagnosis.curves[found.index.to_numpy()], found, [diagnosis.band(row) for row in found.index]),
            "A typical throw of each of the commonest diagnoses. Grey is its reference, and the abnormal stretch is shaded. "
            "The inrush is cut off.",
            zh="最常见的几种诊断各取一次典型动作。灰色是参考曲线，阴影是异常区段。启动峰值已截去。",
        )
        columns = ["turnout", "status", "diagnosis", "reason", "check_first"]
        _table(found, columns, "The same throws in operations.csv.", "这些动作在 operations.csv 中的记录。")


def explained(page: Page, diagnosis: Diagnosis) -> None:
    """The departures that raised no alarm, and what is said once about the whole station."""
    found = diagnosis.operations[diagnosis.operations["status"] == EXPLAINED]
    if found.empty:
        show.say(f"No throw here ({page.source}) needed explaining.", f"这里（{page.source}）没有需要解释的动作。")
    else:
        typical = _typical(found)
        rows = typical.assign(throws=typical["diagnosis"].map(found["diagnosis"].value_counts()))
        caption = "The explained throws, with a typical reason for each cause."
        _table(rows, ["diagnosis", "throws", "reason"], caption, "已知原因的动作，每种原因列出一条典型的依据。")
    if diagnosis.notes:
        show.bullets(diagnosis.notes, [in_language(note, "zh") for note in diagnosis.notes])


def _typical(operations: pd.DataFrame) -> pd.DataFrame:
    """The throw with the median score of each of the commonest diagnoses."""
    names = operations["diagnosis"].value_counts().index[:SHOWN]
    ordered = operations.sort_values("score", kind="stable")
    members = ordered.groupby("diagnosis").indices
    return ordered.iloc[[members[name][len(members[name]) // 2] for name in names]]


def plan(page: Page, diagnosis: Diagnosis) -> None:
    """The head of the maintenance list, and those turnouts' trends."""
    turnouts = diagnosis.turnouts
    options = diagnosis.options
    head = turnouts.head(SHOWN)
    dates = {name: head[name].dt.strftime("%Y-%m-%d") for name in ("limit_date_soonest", "limit_date")}
    _table(
        head.assign(wear=head["wear"].map("{:.0%}".format, na_action="ignore"), **dates),
        ["rank", "turnout", "last_status", "diagnosis", "measure", "wear", *dates],
        "The head of turnouts.csv. The diagnosis is that of the turnout's gravest recent throw. A date is left empty if it is too "
        "far off to forecast, or if the turnout has a fault now.",
        "turnouts.csv 的前几行。诊断取自该道岔近期最严重的一次动作。日期为空，表示超出预测范围，或该道岔当前有故障。",
    )
    if points := {name: diagnosis.trends[name] for name in turnouts["turnout"] if diagnosis.trends.get(name)}:
        page.figure(
            trends(dict(list(points.items())[:4]), (options.warning_limit, options.fault_limit)),
            "The worst turnouts' trends. A slow climb is wear, and a drop at a new baseline is maintenance. "
            "Lone points far off are sudden departures.",
            zh="最差的几组道岔的趋势。缓慢爬升是劣化，在新基准处的回落是检修。远离趋势的孤立点是突变。",
        )
    if short := int(turnouts["throws_needed"].notna().sum()):
        show.say(
            f"There is no forecast for {short:,} of {counted(len(turnouts), 'turnout')}: "
            f"one needs {MIN_HISTORY} throws since the last baseline.",
            f"{len(turnouts):,} 组道岔中有 {short:,} 组没有预测：自上次确定基准起需要 {MIN_HISTORY} 次动作。",
        )


def report(diagnosis: Diagnosis) -> None:
    """The report itself, in a frame."""
    if len(diagnosis.operations) > MOST_EMBEDDED:
        show.say(f"With over {MOST_EMBEDDED:,} operations the report is not shown here. 'turnout diagnose' writes it.")
        return
    show.embedded(curve_report(review_of(diagnosis)), "The station report")
