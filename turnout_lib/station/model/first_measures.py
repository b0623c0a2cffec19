"""The reference in a model of an earlier release, in today's measures.

Such a model holds older measures of all its throws, and the curves of each turnout's first healthy ones. Those curves are
measured again. The other throws keep the measures whose meaning hasn't changed: from the first release, only the efforts
(run time and level), by which wear is followed.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from turnout_lib.curves.container import META_DEFAULTS, Curves
from turnout_lib.station.detect.measures import META, measure

#: Today's efforts, by their names then.
_EFFORTS = {"drive run": "run", "drive level": "drive level", "power level": "power level"}


def measured_again(throws: pd.DataFrame, examples: Curves) -> pd.DataFrame:
    """``throws`` as ``measure`` would give them, as far as the ``examples`` among them allow."""
    if "starts" in throws:  # a measure that release 0.3.0 added
        return throws
    meta = throws.reindex(columns=META).fillna({name: META_DEFAULTS[name] for name in ("station", "label")})

    def numbered(ids: pd.Series) -> pd.MultiIndex:
        """Ids may repeat, so each is paired with its count so far."""
        return pd.MultiIndex.from_arrays([ids, ids.groupby(ids).cumcount()])

    rows = numbered(throws["operation_id"]).get_indexer(numbered(examples.meta["operation_id"]))
    first = measure(replace(examples, meta=meta.iloc[rows])).set_axis(throws.index[rows])
    if "drive rest" not in throws:  # a measure that only the first release had
        return pd.concat([first, throws.drop(first.index)]).sort_index().fillna({"runs": b""}).reset_index(drop=True)
    # The efforts were measured a little differently, so each series is shifted to agree with its re-measured examples.
    then = throws[list(_EFFORTS)].rename(columns=_EFFORTS)
    series = [throws["turnout"], throws["direction"]]
    offsets = (first[list(then)] - then).groupby(series).transform("median")
    later = meta.join(throws[["kind", "problem", "start_s"]]).join((then + offsets).astype(np.float32))
    later = later.drop(first.index).dropna(subset="run")
    return (
        pd.concat([first, later]).sort_index().fillna({"runs": b""}).astype(first.dtypes).reset_index(drop=True).copy()
    )
