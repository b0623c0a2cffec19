"""Diagnose a station's throws."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL, UNKNOWN, Curves, concatenate
from turnout_lib.readers.companions import fit_together
from turnout_lib.readers.turnouts import match_turnouts
from turnout_lib.simulate.catalogue import catalogue, read_catalogue
from turnout_lib.station.detect.checks import survey
from turnout_lib.station.detect.findings import FAULT, UNCHECKED, WARNING, findings
from turnout_lib.station.detect.naming import faults_for, suggest
from turnout_lib.station.detect.reasons import PHRASES
from turnout_lib.station.detect.reference import Comparison, compare
from turnout_lib.station.detect.turnouts import maintenance_list
from turnout_lib.station.model.trained import Model, examples_of
from turnout_lib.station.options import StationOptions

#: A trained model this sure calls a fault on its own; less sure, it needs the reference to agree.
SURE = 0.99


@dataclass
class Diagnosis:
    """A row for each operation of ``curves``, and one for each turnout, worst first.

    ``healthy`` holds examples for drawing references: its meta says which ``group`` of operations each belongs to.
    """

    operations: pd.DataFrame
    turnouts: pd.DataFrame
    curves: Curves
    healthy: Curves
    trends: dict[str, dict[str, Any]]
    options: StationOptions
    notes: list[str] = field(default_factory=list)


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
        Any labels that they have are ignored.
    history : Curves, optional
        Earlier throws that say what is healthy; a few per cent may be faults. By default ``curves`` themselves, or the
        throws that ``model`` was trained on.
    model : Model, optional
        Names the faults. Without it, names are suggestions from the catalogue.
    maintenance : DataFrame, optional
        The ``turnout`` and ``time`` of each visit; an empty turnout means all.
    options : StationOptions, optional
    """
    options, notes = options or StationOptions(), list[str]()
    faults = read_catalogue(options.catalogue) if options.catalogue else catalogue()
    inputs = fit_together(curves, history, maintenance)
    curves, history, maintenance = inputs.curves, inputs.history, inputs.maintenance
    if model:
        model.check(curves)
    past, earlier = (
        (survey(history), history) if history is not None else (model.throws, model.examples) if model else (None, None)
    )
    if history is None and past is not None:
        past = match_turnouts(past, curves.meta, notes)
    if (
        earlier is not None
        and len(earlier)
        and not np.allclose(curves.intervals, interval := np.median(earlier.intervals))
    ):
        notes.append(f"Curves were resampled to the reference's {1000 * interval:g} ms.")
        curves = curves.resample(float(interval))
    throws = _timeline(survey(curves), past)
    found = compare(throws, maintenance, options.sigmas)
    operations = findings(throws, found, curves, options)
    healthy = _healthy_examples(throws, found, curves, earlier, options)
    if model and model.classifier is not None:
        operations = _name_by_model(operations, curves, model)
        by_name = {f.name: f for f in faults_for(faults, operations["machine_type"].iloc[0], model.channels[0])}
        operations["advice"] = operations["diagnosis"].map(by_name.get)
    else:
        operations = suggest(operations, curves, healthy, faults)
    operations["basis"] = np.where(
        operations["confidence"].isna(), "", "trained model" if model and model.classifier else "suggestion"
    )
    turnouts, trends = maintenance_list(operations, throws, found, options)
    return Diagnosis(operations, turnouts, curves, healthy, trends, options, notes)


def _timeline(new: pd.DataFrame, past: pd.DataFrame | None) -> pd.DataFrame:
    """The file's throws after the history's. ``teaches`` marks those that say what is healthy; ``place`` is the row in its set."""
    new = new.assign(new=True, teaches=past is None, place=new.index)
    if past is not None:
        past = past.assign(new=False, teaches=past["label"].isin(["", NORMAL]), place=past.index)
        keys = ["operation_id", "turnout", "time"]
        ours, theirs = (pd.MultiIndex.from_frame(frame[keys].astype(str)) for frame in (new, past))
        twice = theirs.isin(ours) & past["time"].notna()
        new = pd.concat([past[~twice], new.assign(teaches=ours.isin(theirs[twice & past["teaches"]]))])
    return (new.sort_values("time", kind="stable") if new["time"].notna().all() else new).reset_index(drop=True)


def _healthy_examples(
    throws: pd.DataFrame, found: Comparison, curves: Curves, earlier: Curves | None, options: StationOptions
) -> Curves:
    """The first unflagged curves of each reference's current baseline, from the history where it has them."""
    table = throws.assign(group=found.group, population=found.population, epoch=found.epoch)
    table = table[~(np.abs(found.z) > options.sigmas).any(axis=1) & (found.group >= 0)]
    table = table[table["epoch"] == table.groupby("group")["epoch"].transform("max")]
    if earlier is not None and set(curves.channels) <= set(earlier.channels):
        places = (
            pd.Index(earlier.meta["operation_id"]).get_indexer_for(table["operation_id"])
            if earlier.meta["operation_id"].is_unique
            else table["place"]
        )
        table = table.assign(place=np.where(table["new"], table["place"], places)).query("0 <= place")
        table = table[table["new"] | (table["place"] < len(earlier))]
    else:
        table, earlier = table[table["new"]], None
    table, parts = examples_of(table, "group"), []
    for source, rows in ((curves, table[table["new"]]), (earlier, table[~table["new"]])):
        if source is not None:
            parts.append(part := source[rows["place"].to_numpy()])
            part.meta[["group", "population"]] = rows[["group", "population"]].to_numpy()
    return concatenate(parts)


def _name_by_model(operations: pd.DataFrame, curves: Curves, model: Model) -> pd.DataFrame:
    """The model names; the reference still has its say, so that a curve that departs is never passed as normal."""
    usable = curves.select(model.channels).complete.all(axis=1)
    said = (
        model.diagnose(curves[usable]).set_axis(operations.index[usable])
        if usable.any()
        else pd.DataFrame(columns=["diagnosis", "confidence"])
    )
    said, operations = (
        said.reindex(index=operations.index, columns=["diagnosis", "confidence", "from_s", "to_s"]),
        operations.copy(),
    )
    quiet, strange = operations["status"] == NORMAL, said["diagnosis"] == UNKNOWN
    doubtful = quiet & (said["confidence"] <= model.scores["least confidence"])
    named = usable & ~strange & ~doubtful & (said["diagnosis"] != NORMAL)
    taken = named | (quiet & (strange | (said["diagnosis"] == NORMAL)))
    operations.loc[taken, ["diagnosis", "confidence"]] = said.loc[taken, ["diagnosis", "confidence"]]
    operations.loc[quiet & (named | strange), "status"] = WARNING
    operations.loc[named & (~quiet | (said["confidence"] >= SURE)), "status"] = FAULT
    for rows, phrase in ((quiet & named, "model"), (quiet & strange, "strange")):
        operations.loc[rows, ["reason", "reason_zh"]] = PHRASES[phrase]
        operations.loc[rows, ["from_s", "to_s"]] = said.loc[rows, ["from_s", "to_s"]].astype(float).round(2)
    operations.loc[quiet & ~usable, ["status", "diagnosis"]] = WARNING, UNCHECKED
    operations.loc[quiet & ~usable, ["reason", "reason_zh"]] = [
        text.format(" / ".join(model.channels)) for text in PHRASES["gaps"]
    ]
    return operations
