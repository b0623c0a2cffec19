"""From departures to each throw's status and reason."""

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL, UNKNOWN, Curves
from turnout_lib.station.detect.checks import CHECKS, COLUMN, NAMES, drive_of
from turnout_lib.station.detect.reasons import PHRASES, Pair, leading, sentence
from turnout_lib.station.detect.reference import LIKE, NO_STEP_S, NONE, Comparison
from turnout_lib.station.detect.stretch import abnormal_stretch
from turnout_lib.station.options import StationOptions

WARNING, FAULT = "warning", "fault"
STATUSES = (NORMAL, WARNING, FAULT)
WEAR, UNCHECKED = "slow wear", "not checked"
_GROSS = np.array([check.gross for check in CHECKS])
#: The checks that rise as a turnout wears.
EFFORTS = [COLUMN[name] for name in ("drive level", "power level", "drive run")]


def rises(throws: pd.DataFrame, found: Comparison) -> np.ndarray:
    """Each throw's rise over its own turnout's baseline in each of ``EFFORTS``, as a share; NaN without such a baseline."""
    shares = np.expm1(throws[NAMES].to_numpy()[:, EFFORTS] - found.baseline[:, EFFORTS])
    return np.where(np.isin(found.basis, [LIKE, NONE])[:, None], np.nan, shares)


def findings(throws: pd.DataFrame, found: Comparison, curves: Curves, options: StationOptions) -> pd.DataFrame:
    """Status, reason and stretch of the ``new`` throws, which are ``curves``. Faults are still to be named.

    ``score`` is the largest departure in standard deviations, and ``by_power`` marks one that only the power shows.
    """
    new = np.flatnonzero(throws["new"])[np.argsort(throws.loc[throws["new"], "place"].to_numpy())]
    values, z, usual, facts = (
        throws[NAMES].to_numpy()[new],
        found.z[new],
        found.usual[new],
        throws.iloc[new].reset_index(drop=True),
    )
    sizes, worn = np.nan_to_num(np.abs(z)), np.nan_to_num(rises(throws, found)[new])
    departs, unchecked = sizes > options.sigmas, found.basis[new] == NONE
    dead = np.exp(values[:, COLUMN["drive peak"]]) <= 0.021
    gross = ((sizes > 1.5 * options.sigmas) & (np.abs(values - usual) >= _GROSS)).any(axis=1) & ~found.odd[new]
    sudden = departs.any(axis=1) | dead
    status = np.select(
        [
            gross | dead | (worn.max(axis=1) > options.fault_limit),
            sudden | unchecked | (worn.max(axis=1) > options.warning_limit),
        ],
        [FAULT, WARNING],
        NORMAL,
    )
    reasons: list[Pair] = [("", "")] * len(new)
    spans, flagged = np.full((len(new), 2), np.nan), np.flatnonzero(status != NORMAL)
    for i, throw in zip(
        flagged, facts.iloc[flagged][["kind", "problem", "start_s", "interval_s"]].to_dict("records"), strict=True
    ):
        spans[i] = 0, round(curves[i].shape[1] * throw["interval_s"], 2)
        if dead[i]:
            reasons[i] = PHRASES["dead"]
        elif unchecked[i]:
            reasons[i] = _joined([PHRASES["gaps" if throw["problem"] else "few"]], ("", ""), throw["problem"])
        elif sudden[i]:
            columns = leading(z[i], values[i], usual[i], options.sigmas)
            reasons[i] = _joined(
                [sentence(j, values[i], usual[i], throw) for j in columns],
                PHRASES["odd"] if found.odd[new[i]] else ("", ""),
            )
            names = ["power"] if CHECKS[columns[0]].signal == "power" else drive_of(throw["kind"], curves)
            signal = curves[i][[curves.channels.index(name) for name in names]]
            spans[i] = abnormal_stretch(columns, z[i] / options.sigmas, values[i], usual[i], throw, signal)
        else:
            told = [sentence(EFFORTS[worn[i].argmax()], values[i], found.baseline[new[i]], throw)]
            reasons[i] = _joined(told, PHRASES["wear"], worn[i].max())
    is_power = np.array([check.signal == "power" for check in CHECKS])
    return facts[["operation_id", "turnout", "time", "direction", "kind", "machine_type"]].assign(
        status=status,
        diagnosis=np.select([sudden, unchecked, status != NORMAL], [UNKNOWN, UNCHECKED, WEAR], NORMAL).astype(object),
        confidence=np.nan,
        from_s=spans[:, 0],
        to_s=spans[:, 1],
        reason=[pair[0] for pair in reasons],
        reason_zh=[pair[1] for pair in reasons],
        score=sizes.max(axis=1).round(1),
        reference=found.basis[new],
        step_checked=found.baseline[new, COLUMN["drive step time"]] >= NO_STEP_S,
        by_power=sudden & ~dead & ~departs[:, ~is_power].any(axis=1),
        group=found.group[new],
        population=found.population[new],
    )


def _joined(told: list[Pair], opening: Pair, *amounts: object) -> Pair:
    english, chinese = (
        start + joint.join(parts)
        for start, joint, parts in zip(opening, ("; ", "；"), zip(*told, strict=True), strict=True)
    )
    return (english.format(*amounts), chinese.format(*amounts)) if amounts else (english, chinese)
