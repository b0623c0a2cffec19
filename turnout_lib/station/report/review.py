"""A diagnosis in the form that is written out, whether it comes from one file or from a station's store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.station.alarms import alarms_of
from turnout_lib.station.diagnosis import Diagnosis
from turnout_lib.station.options import StationOptions
from turnout_lib.station.order import in_order, ranked
from turnout_lib.station.outlook import forecast_line
from turnout_lib.station.report.content import THROW_COLUMNS

#: For its trends a report carries earlier throws too: up to so many of each turnout, and so many in all.
MOST_EARLIER_EACH = 600
MOST_EARLIER = 12_000
#: It also draws so many throws before each alarm: the last in each direction.
THROWS_BEFORE = 2
#: What the views, the alarms and the choice of curves need of a throw.
_NEEDED = [*THROW_COLUMNS, "ending", "score", "reference_id", "start_s", "event_id"]
#: A curve, its channels and its sampling interval.
Drawable = tuple[np.ndarray, tuple[str, ...], float]


@dataclass
class Review:
    """The verdicts on one file, among whatever else is known of its turnouts.

    Attributes
    ----------
    read : Curves
        The file. Its notes include the detector's.
    operations : DataFrame
        The verdicts on the file's throws, in its order.
    throws : DataFrame
        Those and some ``earlier`` ones in order of time, each with its ``id``, ``alarm`` and ``finding``.
    curves_of : callable
        Gives the curves of the throws with the given ids, where it has them.
    has_store : bool
        Whether people can acknowledge and close the alarms.
    """

    read: Curves
    options: StationOptions
    operations: pd.DataFrame
    throws: pd.DataFrame
    turnouts: pd.DataFrame
    alarms: pd.DataFrame
    events: pd.DataFrame
    visits: pd.DataFrame
    references: pd.DataFrame
    forecasts: dict[str, Any]
    curves_of: Callable[[Sequence[int]], dict[int, Drawable]]
    has_store: bool = False


def earlier_each(turnouts: int) -> int:
    """How many of each turnout's earlier throws a report carries."""
    return min(MOST_EARLIER_EACH, MOST_EARLIER // turnouts)


def drawable(curves: Curves) -> list[Drawable]:
    """Each curve with its channels and its sampling interval."""
    return [(curve, curves.channels, dt) for curve, dt in zip(curves, curves.intervals.tolist(), strict=True)]


def review_of(diagnosis: Diagnosis) -> Review:
    """The review of a file alone, or with its history. A throw's id is its row; the history's rows follow the file's."""
    curves = diagnosis.curves
    operations = diagnosis.operations.filter(_NEEDED).assign(id=np.arange(len(curves)), earlier=False)
    operations = operations.sort_values("time", kind="stable")
    operations["alarm"], alarms = alarms_of(operations.assign(moment=np.arange(len(operations))))
    alarms = in_order(alarms, diagnosis.turnouts["last_time"].max())
    turnouts = ranked(diagnosis.turnouts, alarms)
    leads = alarms.drop_duplicates("turnout").set_index("turnout")["lead"].map(diagnosis.operations["operation_id"])
    turnouts["operation_id"] = turnouts["turnout"].map(leads).fillna(turnouts["operation_id"])
    earlier = diagnosis.earlier[diagnosis.earlier["turnout"].isin(operations["turnout"].unique())]
    earlier = earlier.sort_values("time", kind="stable").groupby("turnout").tail(earlier_each(len(diagnosis.turnouts)))
    earlier = earlier.filter(_NEEDED).assign(id=len(curves) + earlier["place"], earlier=True, alarm=0)
    throws = pd.concat([earlier, operations]).sort_values("time", kind="stable") if len(earlier) else operations

    def curves_of(ids: Sequence[int]) -> dict[int, Drawable]:
        own = [throw for throw in ids if throw < len(curves)]
        found = dict(zip(own, drawable(curves[own]), strict=True))
        if diagnosis.history is not None:  # earlier throws that come from a model have no curves
            past = [throw for throw in ids if throw >= len(curves)]
            found |= zip(past, drawable(diagnosis.history[[throw - len(curves) for throw in past]]), strict=True)
        return found

    return Review(
        read=replace(curves, notes=[*curves.notes, *diagnosis.notes]),
        options=diagnosis.options,
        operations=diagnosis.operations,
        throws=throws.assign(finding="").reset_index(drop=True),
        turnouts=turnouts,
        alarms=alarms,
        events=diagnosis.events,
        visits=pd.DataFrame() if diagnosis.maintenance is None else diagnosis.maintenance,
        references=diagnosis.references,
        forecasts={name: forecast_line(trend) for name, trend in diagnosis.trends.items()},
        curves_of=curves_of,
    )
