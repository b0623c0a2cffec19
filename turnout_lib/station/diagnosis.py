"""Diagnose a station's throws."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError
from turnout_lib.readers.companions import fit_together
from turnout_lib.readers.turnouts import match_turnouts
from turnout_lib.station.detect.band import bands
from turnout_lib.station.detect.events import events
from turnout_lib.station.detect.judge import Verdicts, judge, notes_on
from turnout_lib.station.detect.measures import measure
from turnout_lib.station.detect.remarks import notes_on_silence, silences
from turnout_lib.station.detect.turnouts import maintenance_list
from turnout_lib.station.model.advice import with_model
from turnout_lib.station.model.doubts import unfamiliar_machines
from turnout_lib.station.model.trained import Model
from turnout_lib.station.options import StationOptions

#: Two rows are one throw if they agree in these. Ids won't do: a file's own may restart every day.
_SAME_THROW = ["turnout", "time", "run", "drive level", "drive peak"]


@dataclass
class Diagnosis:
    """What ``diagnose`` finds.

    Parameters
    ----------
    operations : DataFrame
        A row for each throw of ``curves``: ``status``, ``stage``, ``symptom``, ``diagnosis``, ``reason`` and more.
    turnouts : DataFrame
        A row for each turnout, worst first.
    curves : Curves
        The throws that were judged.
    references : DataFrame
        What throws were compared with, by their ``reference_id``. ``band`` draws one.
    events : DataFrame
        A row for each cause that is common to a station's turnouts.
    trends : dict
        For each turnout, its rise over its baseline and its forecast, as points to draw.
    options : StationOptions
        The settings that they were judged by.
    notes : list of str
        What was assumed, or could not be checked.
    maintenance : DataFrame or None
        The logged visits.
    history : Curves or None
        The earlier throws, if any were given.
    earlier : DataFrame
        The verdicts on the history's or the model's throws; ``place`` is each one's row there.

    Examples
    --------
    >>> from turnout_lib import diagnose, simulate_fleet
    >>> found = diagnose(simulate_fleet("S700K", {"normal": 60}, machines=2))
    >>> len(found.operations), len(found.turnouts)
    (60, 2)
    """

    operations: pd.DataFrame
    turnouts: pd.DataFrame
    curves: Curves
    references: pd.DataFrame
    events: pd.DataFrame
    trends: dict[str, dict[str, Any]]
    options: StationOptions
    notes: list[str] = field(default_factory=list)
    maintenance: pd.DataFrame | None = None
    history: Curves | None = None
    earlier: pd.DataFrame = field(default_factory=pd.DataFrame)

    def band(self, row: int) -> dict[str, np.ndarray]:
        """The reference of one operation, as a band to draw.

        Parameters
        ----------
        row : int
            The operation's position in ``operations``.

        Returns
        -------
        dict
            For each unit, seconds and the low and high edge. Empty if the operation has no reference.
        """
        name = self.operations["reference_id"].iat[row]
        return bands(self.references.loc[[name]], self.operations["start_s"].to_numpy()[[row]])[0] if name else {}


def diagnose(
    curves: Curves,
    history: Curves | None = None,
    model: Model | None = None,
    maintenance: pd.DataFrame | None = None,
    options: StationOptions | None = None,
) -> Diagnosis:
    """Flag, explain and name the abnormal operations, and rank the turnouts.

    Parameters
    ----------
    curves : Curves
        The throws to judge. Any labels that they have are ignored.
    history : Curves, optional
        Earlier throws, which need not all be healthy. Their labels count as what a person found. By default, the throws
        that ``model`` was trained on.
    model : Model, optional
        Adds the station's own names to the catalogue's.
    maintenance : DataFrame, optional
        The ``turnout`` and ``time`` of each visit, and optionally its ``kind`` and ``until``. An empty turnout means all.
    options : StationOptions, optional
        Limits, the machine type and the catalogue.

    Returns
    -------
    Diagnosis
        Its ``operations`` has a row for each of ``curves``, and its ``turnouts`` one for each turnout, worst first.

    Raises
    ------
    InputError
        If there are no curves, or ``model`` was trained on other channels, or on another scale.

    Examples
    --------
    >>> from turnout_lib import diagnose
    >>> from turnout_lib.simulate.fleet import simulate_fleet
    >>> curves = simulate_fleet("S700K", {"normal": 60, "jam mid-throw": 1}, machines=3)
    >>> operations = diagnose(curves).operations
    >>> operations.loc[operations["status"] == "fault", ["stage", "symptom", "diagnosis"]].to_numpy().tolist()
    [['throwing', 'long', 'jam mid-throw']]
    """
    if not len(curves):
        raise InputError("There are no curves to diagnose.")
    options = options or StationOptions()
    notes: list[str] = []
    inputs = fit_together(curves, history, maintenance)
    curves = inputs.curves
    past = None
    if model:
        model.check(curves)
    if inputs.history is not None:
        past = measure(inputs.history)
    elif model and model.throws is not None and len(model.throws):
        past = match_turnouts(model.reference, curves.meta, notes)
    verdicts, operations, earlier = judge_after(measure(curves), past, inputs.maintenance, options)
    if model:
        operations = with_model(operations, curves, model, options)
        notes += unfamiliar_machines(model, curves)
    common = events(operations)
    turnouts, trends = maintenance_list(operations, options, earlier, inputs.maintenance)
    heard = pd.concat([table[["turnout", "station", "time"]] for table in (earlier, operations)])
    silent = silences(heard, inputs.maintenance)
    return Diagnosis(
        operations=operations,
        turnouts=turnouts,
        curves=curves,
        references=verdicts.references,
        events=common,
        trends=trends,
        options=options,
        notes=[*notes, *notes_on(operations, common), *notes_on_silence(silent, operations["turnout"])],
        maintenance=inputs.maintenance,
        history=inputs.history,
        earlier=earlier,
    )


def judge_after(
    new: pd.DataFrame, past: pd.DataFrame | None, visits: pd.DataFrame | None, options: StationOptions
) -> tuple[Verdicts, pd.DataFrame, pd.DataFrame]:
    """Judge ``new`` throws, without their labels, beside ``past`` ones: all verdicts, the new ones, and the past ones.

    A throw that is in both counts once, as new, and keeps what a person found.
    """
    new = new.assign(label="", past=False)
    places = np.arange(0)
    if past is not None:
        dated = (
            past[past["time"].notna()].assign(place=np.flatnonzero(past["time"].notna())).drop_duplicates(_SAME_THROW)
        )
        twins = new[_SAME_THROW].merge(dated[[*_SAME_THROW, "label", "place"]], how="left")
        places = np.setdiff1d(np.arange(len(past)), twins["place"].dropna())
        new = new.assign(label=twins["label"].fillna("").array, past=twins["place"].notna().array)
        if len(places):
            new = pd.concat([past.iloc[places].assign(past=True), new], ignore_index=True)
    verdicts = judge(new, visits, options)
    operations = verdicts.operations.iloc[len(places) :].reset_index(drop=True)
    return verdicts, operations, verdicts.operations.iloc[: len(places)].assign(place=places)
