"""Split records into their machines' runs, and put the verdicts together again.

A DC crossover's machines run one after another, in one record. Each is judged by itself, against its own reference.
A second inrush may also be one motor that turned round, so what counts is how many starts the turnout *usually* has.
"""

import numpy as np
import pandas as pd

from turnout_lib.station.detect import terms
from turnout_lib.station.detect.baselines import BASELINE_THROWS
from turnout_lib.station.detect.columns import NAMES, RISES, RUN
from turnout_lib.station.detect.measures import MEASURED, TINY, each_run
from turnout_lib.station.detect.positions import RETURNS

#: A turnout has as many machines as this share of its first records show. The rest may have stopped short.
SHOWN_BY = 0.3
_START = MEASURED.index("start_s")
#: The measures of a machine that never started.
_NEVER_STARTED = dict.fromkeys(NAMES, np.nan) | dict.fromkeys(("run", "drive level", "drive peak"), np.log(TINY))


def is_opening(throws: pd.DataFrame) -> pd.Series:
    """The first records of each machine, which show its habits."""
    return throws.groupby("machine").cumcount() < BASELINE_THROWS


def split(records: pd.DataFrame) -> pd.DataFrame:
    """A row for each machine of each placed record, in order. Each is a ``machine`` and ``series`` of its own.

    ``record`` is the row that it came from, and ``turn`` its number among that turnout's ``machines``. It is ``absent`` if
    it never started. A ``spare`` row is a run that no machine accounts for, or the first of a single machine's several: it
    counts only if the motor was held in it.
    """
    starts = records["starts"].fillna(1).to_numpy(dtype=int)
    usable = is_opening(records) & ~records["direction"].isin(RETURNS) & records["starts"].notna()
    usual = records["starts"].where(usable).groupby(records["machine"]).quantile(1 - SHOWN_BY, interpolation="lower")
    machines = records["machine"].map(usual).fillna(1).to_numpy(dtype=int)
    # A model of an earlier release measured a crossover's machines as one.
    problem = records["problem"].mask(records["starts"].isna() & (machines > 1), records["kind"])
    count = np.select([problem != "", machines == 1], [1, np.minimum(starts, 2)], np.maximum(starts, machines))

    # The runs of the records that have several, one record after another.
    several = starts > 1
    measured = each_run(records["runs"][several])
    first_run = np.cumsum(starts * several) - starts * several
    restarted = starts > machines
    restart_s = np.full(len(records), np.nan)
    restart_s[restarted] = measured[(first_run + machines)[restarted], _START]
    facts = records.drop(columns=["runs", *MEASURED])
    facts = facts.assign(problem=problem, machines=machines, restarted=restarted, restart_s=restart_s)

    record = np.arange(len(records)).repeat(count)
    number = np.arange(len(record)) - (np.cumsum(count) - count)[record]
    starts, machines = starts[record], machines[record]
    run = number - (machines == 1)  # a single machine's first row is its whole record
    is_run = (starts > 1) & (run >= 0) & (run < starts)
    absent = (machines > 1) & (run >= starts)
    values = records[MEASURED].to_numpy(dtype=np.float32)[record]
    values[is_run] = measured[(first_run[record] + run)[is_run]]
    values[absent, _START] += np.exp(values[absent, RUN])
    values[absent, : len(NAMES)] = list(_NEVER_STARTED.values())
    rows = facts.iloc[record].reset_index(drop=True)
    rows = pd.concat([rows, pd.DataFrame(values, columns=MEASURED, copy=False)], axis=1)

    turn = np.minimum(number + 1, machines)
    rows = rows.assign(record=record, turn=turn, absent=absent, spare=number >= machines)
    rows["ends_record"] = number + 1 == np.minimum(machines, count[record])
    if (turn > 1).any():
        rows["series_key"] += np.where(turn > 1, np.char.mod("|machine %d", turn), "").astype(object)
        for name in ("machine", "series"):
            rows[name] = rows.groupby([name, "turn"], sort=False).ngroup()
    return rows


def join(verdicts: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """One verdict for each record, from those on its ``rows``: the gravest, with the wear of its most worn machine."""
    verdicts = verdicts.assign(machines=rows["machines"], machine=rows["turn"].astype("Int64"))
    verdicts["machine"] = verdicts["machine"].where((rows["machines"] > 1) & (verdicts["status"] != terms.NORMAL))
    if rows["record"].is_unique:
        return verdicts.set_axis(rows["record"])
    stalled = verdicts["ending"] == terms.STALLED
    # A machine is fed by the one before it, and blades that were stopped part-way go back with only those that had moved.
    unfinished = (stalled | (verdicts["ending"] == terms.CUT)).groupby(rows["record"]).shift(fill_value=False)
    had_no_turn = rows["absent"] & (unfinished | rows["absent"].shift(fill_value=False) | rows["after_unfinished"])
    counts = ~had_no_turn & (~rows["spare"] | stalled)
    ranks = pd.DataFrame(
        {
            "gravity": terms.gravity(verdicts["status"]),
            "stalled": stalled,
            "size": verdicts["size"].fillna(0),
        }
    )
    ranked = ranks[counts].sort_values(list(ranks), ascending=False, kind="stable").index
    chosen = rows.loc[ranked, "record"].drop_duplicates().sort_values()
    joined = verdicts.loc[chosen.index].set_axis(chosen)

    own = verdicts.loc[counts & ~rows["spare"], [*RISES, "score", "sudden"]].groupby(rows["record"])
    joined[[*RISES, "score"]] = own[[*RISES, "score"]].max()
    joined["sudden"] = own["sudden"].any() | joined["sudden"]
    # The record's second fault is another machine's, if one has any.
    flagged = ranked[verdicts.loc[ranked, "diagnosis"] == terms.UNKNOWN].difference(chosen.index, sort=False)
    others = rows.loc[flagged, ["record", "spare", "machines"]]
    others = others["record"][~others["spare"] & (others["machines"] > 1)].drop_duplicates()
    for name in terms.SIGNS:
        joined.loc[others, f"second_{name}"] = verdicts.loc[others.index, name].to_numpy()
    for name, comma in (("reason", "; "), ("reason_zh", "；")):
        joined.loc[others, name] += comma + verdicts.loc[others.index, name].set_axis(others)
    return joined
