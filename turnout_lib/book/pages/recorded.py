"""Recorded studies on a page. They are always labelled as recorded, and never as the reader's own data."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from turnout_lib.book.build.kernel_extension import runs_folder
from turnout_lib.book.pages import show
from turnout_lib.errors import InputError
from turnout_lib.evaluation.evidence import Evidence
from turnout_lib.plots.style import use_style
from turnout_lib.studies.answers.findings import borne_out
from turnout_lib.studies.records.recording import record_studies
from turnout_lib.studies.records.registry import STUDIES
from turnout_lib.studies.records.store import Record, evidence_of, facts_of, read_records


def recorded(names: Iterable[str], recompute: str = "") -> dict[str, Evidence]:
    """The studies ``names``, with a notice of where they come from. Those in ``recompute`` (``a,b`` or ``all``) run afresh."""
    use_style()
    again = set(STUDIES) if recompute == "all" else set(recompute.replace(",", " ").split())
    if strange := again - set(STUDIES):
        raise InputError(f"recompute: no study {strange.pop()!r}. Choose from: all, {', '.join(STUDIES)}.")
    studies = {name: _recomputed(name) if name in again else _stored(name) for name in names}
    everything = [record for records in studies.values() for record in records]
    show.banner(
        "note",
        "Recorded results, not your station's",
        "The studies below run on simulated and public data, whatever data this book was built on. They are too long for "
        f"a build, so their scores were recorded, on {facts_of(everything, 'date')}. Every number comes from those scores. "
        "'turnout record --check' says whether the code still behaves as it did then, and a build with --set recompute=all "
        "runs them again.",
        zh=(
            "预先记录的结果，不是您车站的结果",
            "无论本书用什么数据构建，下面的研究都在仿真数据和公开数据上运行。它们耗时太长，"
            f"所以得分是预先记录的（{facts_of(everything, 'date')}），每个数字都来自这些得分。"
            "'turnout record --check' 检查代码的行为是否与当时一致；构建时加上 --set recompute=all 可以重新运行。",
        ),
    )
    origins = {
        name: {fact: facts_of(records, fact) for fact in ("date", "commit", "hardware", "data")}
        for name, records in studies.items()
    }
    show.table(
        pd.DataFrame(origins).T.rename(columns={"data": "data hash"}),
        "Where the recorded scores come from",
        folded=True,
    )
    return {name: evidence_of(records) for name, records in studies.items()}


def _stored(name: str) -> list[Record]:
    if not (records := read_records(name)):
        raise InputError(f"The study {name} has no record. Run: turnout record {name}")
    return list(records.values())


def _recomputed(name: str) -> list[Record]:
    with TemporaryDirectory() as folder:
        record_studies([name], (), True, Path(folder), lambda _: None, cache_dir=runs_folder(), workers=-1)
        return list(read_records(name, Path(folder)).values())


def finding(text: str, holds: bool | Iterable[bool]) -> None:
    """A written finding. ``holds`` tests what it says against the records, and fails the build if that is no longer so."""
    show.say(borne_out(text, holds))


def figure(axes: Any, caption: str, data: str, name: str = "", zh: str = "") -> None:
    """A figure of recorded scores on ``data``."""
    show.figure(axes, caption, f"recorded: {data}", zh, name)
