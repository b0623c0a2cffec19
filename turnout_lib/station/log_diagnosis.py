"""Diagnose on-board logs with a trained model."""

import pandas as pd

from turnout_lib.curves.container import NORMAL, UNKNOWN
from turnout_lib.logs import Logs
from turnout_lib.station.detect.terms import FAULT, STATUSES, WARNING
from turnout_lib.station.model.doubts import opinions
from turnout_lib.station.model.trained import Model

#: A diagnosis with less confidence than this is only a warning.
LEAST_CONFIDENCE = 0.5


def diagnose_logs(logs: Logs, model: Model) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Diagnose on-board logs, and rank their trains.

    Parameters
    ----------
    logs : Logs
        As ``read_logs`` returns them.
    model : Model
        One that was trained on logs.

    Returns
    -------
    operations : DataFrame
        A row for each log: its ``status``, ``diagnosis`` and ``confidence``, the lines behind it as ``reason``,
        and as ``alternative`` the likeliest other fault that can't be ruled out, if there is one.
    trains : DataFrame
        A row for each train, worst first.

    Raises
    ------
    InputError
        If ``model`` was trained on curves.

    Examples
    --------
    >>> from turnout_lib import diagnose_logs, train
    >>> from turnout_lib.simulate.logs import simulate_logs
    >>> operations, trains = diagnose_logs(simulate_logs(5, seed=1), train(simulate_logs(60)))
    >>> len(operations)
    5
    """
    model.check(logs)
    said = opinions(model, logs.texts).reindex(columns=["diagnosis", "confidence", "evidence", "alternative"])
    doubtful = (said["diagnosis"] == UNKNOWN) | (said["confidence"] < LEAST_CONFIDENCE)
    status = pd.Series(FAULT, said.index).mask(said["diagnosis"] == NORMAL, NORMAL).mask(doubtful, WARNING)
    operations = pd.DataFrame(
        {
            "file": logs.meta["file"],
            "turnout": logs.meta["turnout"],
            "status": status,
            "level1": said["diagnosis"].map(lambda name: model.hierarchy.get(name, name)),
            "diagnosis": said["diagnosis"],
            "confidence": said["confidence"],
            "reason": said["evidence"].astype(object).fillna(""),
            "alternative": said["alternative"],
        }
    )
    trains = operations.groupby("turnout").agg(
        status=("status", lambda found: max(found, key=STATUSES.index)),
        operations=("status", "size"),
        warnings=("status", lambda found: (found == WARNING).sum()),
        faults=("status", lambda found: (found == FAULT).sum()),
        diagnosis=("diagnosis", lambda found: found.mode().iloc[0]),
    )
    trains = trains.sort_values(["faults", "warnings"], ascending=False).reset_index()
    trains.insert(0, "rank", trains.index + 1)
    return operations, trains
