"""A simulated season played through a station's store, with maintainers who record what they find."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from turnout_lib.curves.container import NORMAL
from turnout_lib.simulate.season import Season
from turnout_lib.station.alarms import CLOSED
from turnout_lib.station.detect.terms import UNCHECKED, WEAR
from turnout_lib.station.diagnosis import diagnose
from turnout_lib.station.register import journal
from turnout_lib.station.register.adding import add_curves, add_maintenance
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.store import Store, open_store
from turnout_lib.station.register.worklist import read_alarms

_MAINTAINER = journal.Signed("simulated maintainer")


def play_with_feedback(season: Season, every_days: int) -> pd.DataFrame:
    """Add the season ``every_days`` at a time. After each file, every alarm gets its true cause as a finding, and is closed.

    Every second fault has a name of the station's own, which the catalogue can't know. Returns a row for each alarm of a
    real fault: the ``days`` of feedback before it, its ``truth``, whether that is an ``own`` name, and the names that it got
    ``with`` that feedback and ``without`` any.
    """
    meta = season.curves.meta
    faults = sorted(set(meta["label"]) - {NORMAL})
    own_names = {name: f"station's fault {number}" for number, name in enumerate(faults[::2], 1)}
    truth = meta["label"].replace(own_names)
    curves = replace(season.curves, meta=meta.assign(label=""))
    untaught = diagnose(curves, maintenance=season.visits).operations["diagnosis"]
    days = (meta["time"] - meta["time"].min().normalize()).dt.days // every_days * every_days
    row_of: dict[int, int] = {}
    told = []
    with TemporaryDirectory() as folder, open_store(Path(folder), create=True) as store:
        for day, rows in meta.groupby(days).indices.items():
            added = add_curves(store, curves[rows])
            add_maintenance(store, added.curves, season.visits, "visits")
            catch_up(store)
            row_of |= dict(zip(added.ids.tolist(), rows, strict=True))
            for alarm in _waiting(store).itertuples():
                row = row_of[alarm.lead]
                told.append({"days": day, "truth": truth[row], "with": alarm.diagnosis, "without": untaught[row]})
                with store.writing():
                    journal.record_finding(store, alarm.alarm_id, truth[row], _MAINTAINER)
                    journal.close(store, alarm.alarm_id, _MAINTAINER)
    alarms = pd.DataFrame(told, columns=["days", "truth", "with", "without"]).query("truth != @NORMAL")
    return alarms.assign(own=alarms["truth"].isin(own_names.values()))


def _waiting(store: Store) -> pd.DataFrame:
    """The alarms that send somebody to look for a fault."""
    alarms = read_alarms(store)
    return alarms[(alarms["state"] != CLOSED) & ~alarms["diagnosis"].isin([WEAR, UNCHECKED])]
