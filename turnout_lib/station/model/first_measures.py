"""The reference in a model of an earlier release, in today's measures.

Such a model holds older measures of all its throws, and the curves of each turnout's first healthy ones. Those curves are
measured again. The other throws keep the measures whose meaning hasn't changed: from the first release, only the efforts
(run time and level), by which wear is followed.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from turnout_lib.curves.container import META_DEFAULTS, Curves
from turnout_lib.station.detect.measures import MEASURED, META, measure

#: Today's efforts, by their names then.
_EFFORTS = {"drive run": "run", "drive level": "drive level", "power level": "power level"}


def measured_again(throws: pd.DataFrame, examples: Curves) -> pd.DataFrame:
    """``throws`` as ``measure`` would give them, as far as the ``examples`` among them allow."""
    if {"starts", *MEASURED} <= set(throws):
        return throws
    meta = throws.reindex(columns=META).fillna({name: META_DEFAULTS[name] for name in ("station", "label")})

    def numbered(ids: pd.Series) -> pd.MultiIndex:
        """Ids may repeat, so each is paired with its count so far."""
        return pd.MultiIndex.from_arrays([ids, ids.groupby(ids).cumcount()])

    rows = numbered(throws["operation_id"]).get_indexer(numbered(examples.meta["operation_id"]))
    first = measure(replace(examples, meta=meta.iloc[rows])).set_axis(throws.index[rows])
    if "drive rest" in throws:  # a measure that only the first release had
        later = meta.join(_efforts_of_first_release(throws, first)).dropna(subset="run")
    else:  # ``runs`` packs the measures in their old order, so a record's several starts are no longer told apart
        later = throws.drop(columns="starts", errors="ignore")
    later = later.assign(runs=b"").reindex(columns=first.columns).astype(first.dtypes)
    joined = pd.concat([first, later.drop(first.index, errors="ignore")])
    # The copy joins the columns into a few blocks. pandas warns of a table that has one for each.
    return joined.sort_index().reset_index(drop=True).copy()


def _efforts_of_first_release(throws: pd.DataFrame, first: pd.DataFrame) -> pd.DataFrame:
    """They were measured a little differently, so each series is shifted to agree with its ``first`` throws, measured again."""
    then = throws[list(_EFFORTS)].rename(columns=_EFFORTS)
    offsets = (first[list(then)] - then).groupby([throws["turnout"], throws["direction"]]).transform("median")
    return throws[["kind", "problem", "start_s"]].join((then + offsets).astype(np.float32))
