"""Which throws to label next: groups of similar ones, the group that would teach the most first."""

from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import stretch
from turnout_lib.station.detect.terms import UNCHECKED, WEAR
from turnout_lib.station.register import journal
from turnout_lib.station.register.curves import load_traces
from turnout_lib.station.register.store import Store
from turnout_lib.station.register.worklist import IS_FLAGGED
from turnout_lib.station.report.content import columns_of
from turnout_lib.station.serve.questions import OffersWanted
from turnout_lib.station.serve.throws import MOST_SKETCHED, records

#: Groups are made from this many of the latest flagged throws.
LATEST = 5000
#: Of the chosen group, the most throws whose curves are compared, and the most that the page shows.
COMPARED = 200
OFFERED = 24
#: Curves are compared by their length, and by their shape at this many points.
POINTS = 40
#: Doubt is 1 less the confidence, but at least this: even a sure suggestion is worth confirming.
LEAST_DOUBT = 0.1
_SIGN = ["diagnosis", "stage", "symptom"]


def offers(store: Store, wanted: OffersWanted) -> dict[str, Any]:
    """The groups that have unlabelled throws; and of one group, the throws most like its typical or its chosen one."""
    flagged = store.table(
        f"SELECT id, throws.turnout, diagnosis, diagnosis_zh, stage, symptom, confidence, {journal.FINDING} AS finding "
        "FROM throws JOIN verdicts USING (id) WHERE id IN (SELECT ? UNION SELECT * FROM (SELECT id FROM verdicts "
        f"WHERE {IS_FLAGGED} AND diagnosis NOT IN (?, ?) ORDER BY moment DESC LIMIT ?)) ORDER BY throws.moment DESC",
        wanted.like,
        WEAR,
        UNCHECKED,
        LATEST,
    )
    groups = _most_useful_first(flagged)
    like = flagged[flagged["id"] == wanted.like]
    if like[_SIGN].merge(groups[_SIGN]).empty:  # its group is finished, so the next one follows
        like = like.head(0)
    chosen = (like if len(like) else groups).head(1)[_SIGN]
    members = flagged[flagged["finding"].isna()].merge(chosen)["id"].head(COMPARED).tolist()
    groups["chosen"] = groups[_SIGN].merge(chosen.assign(found=True), how="left")["found"].notna()
    ordered = _most_alike(store, members, wanted.like if len(like) else None) if members else []
    return {"groups": columns_of(groups), "offered": records(store, ordered[:OFFERED], MOST_SKETCHED)}


def _most_useful_first(flagged: pd.DataFrame) -> pd.DataFrame:
    """A group teaches more the more doubtful its name, the more throws it has, and the fewer turnouts have confirmed it."""
    is_labelled = flagged["finding"].notna()
    waiting = flagged[~is_labelled].assign(doubt=1 - flagged["confidence"].astype(float).fillna(0))
    groups = waiting.groupby(_SIGN).agg(
        id=("id", "first"),
        diagnosis_zh=("diagnosis_zh", "first"),
        throws=("id", "size"),
        turnouts=("turnout", "nunique"),
        doubt=("doubt", "mean"),
    )
    confirmed = flagged[is_labelled].groupby(_SIGN)["turnout"].nunique().reindex(groups.index, fill_value=0)
    use = groups["doubt"].clip(lower=LEAST_DOUBT) * np.log1p(groups["throws"]) / (1 + confirmed)
    return groups.assign(use=use).sort_values("use", ascending=False, kind="stable").reset_index()


def _most_alike(store: Store, ids: list[int], like: int | None) -> list[int]:
    shapes = {}
    for throw, trace in load_traces(store, [*ids, *([like] if like else [])]).items():
        outline = stretch(np.nan_to_num(trace.samples[:1]), POINTS)[0]
        shapes[throw] = np.append(outline / (np.abs(outline).sum() or 1), np.log(trace.samples.shape[1]))
    centre = shapes[like] if like else np.median(list(shapes.values()), axis=0)
    return sorted(ids, key=lambda throw: np.abs(shapes[throw] - centre).sum())
