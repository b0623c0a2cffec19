"""Fit a file's history and maintenance to it: the same names for turnouts, the same clock, one list of remarks."""

from dataclasses import dataclass, replace

import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.readers import wordings
from turnout_lib.readers.remarks import Remarks, skipped_rows, skipped_table
from turnout_lib.readers.times import on_same_clock
from turnout_lib.readers.turnouts import match_turnouts, turnout_group, turnout_key

MAINTENANCE_DEFAULTS = {"turnout": "", "time": pd.NaT, "kind": "", "until": pd.NaT}


@dataclass(frozen=True)
class Inputs:
    """What a diagnosis reads. The ``notes`` and ``skipped`` of ``curves`` cover all three."""

    curves: Curves
    history: Curves | None
    maintenance: pd.DataFrame | None


def fit_together(curves: Curves, history: Curves | None, maintenance: pd.DataFrame | None) -> Inputs:
    """Give the history and the maintenance the turnout names and the UTC offset of ``curves``."""
    remarks = Remarks(list(curves.notes), skipped_rows(curves.skipped))
    known = curves.meta
    if history is not None:
        on_history = Remarks(list(history.notes), skipped_rows(history.skipped))
        meta = match_turnouts(history.meta, known, on_history.notes)
        history = replace(history, meta=on_same_clock(meta, known))
        remarks.include(on_history, wordings.IN_HISTORY)
        known = pd.concat([known, history.meta])
    if maintenance is not None:
        on_visits = Remarks(list(maintenance.attrs.get("notes", [])), list(maintenance.attrs.get("skipped", [])))
        maintenance = _fit_visits(maintenance, known, on_visits)
        remarks.include(on_visits, wordings.IN_MAINTENANCE)
        names = known["turnout"].drop_duplicates()
        if strays := sorted(set(maintenance["turnout"]) - {"", *names, *turnout_group(names)}):
            remarks.note(wordings.VISITS_UNMATCHED(count=len(strays), name=strays[0]))
    return Inputs(replace(curves, notes=remarks.notes, skipped=skipped_table(remarks.skipped)), history, maintenance)


def _fit_visits(visits: pd.DataFrame, known: pd.DataFrame, remarks: Remarks) -> pd.DataFrame:
    """The visits, with all of ``MAINTENANCE_DEFAULTS`` and no other columns."""
    visits = visits.assign(**{name: value for name, value in MAINTENANCE_DEFAULTS.items() if name not in visits})
    visits.attrs = {}  # pandas would copy them at every step
    visits = on_same_clock(match_turnouts(visits, known, remarks.notes), known)
    if "station" in visits and (known["station"] != "").any():
        station_wide = (visits["turnout"] == "") & (visits["station"] != "")
        turnouts = known[["station", "turnout"]].drop_duplicates()
        at_station = turnouts.groupby(turnouts["station"].map(turnout_key))["turnout"].agg(list)
        each_turnout = visits.loc[station_wide, "station"].map(turnout_key).map(at_station).explode().dropna()
        visits = pd.concat([visits[~station_wide], visits.loc[each_turnout.index].assign(turnout=each_turnout.array)])
    return visits[list(MAINTENANCE_DEFAULTS)].reset_index(drop=True)
