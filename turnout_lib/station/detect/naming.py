"""Suggest a name for each flagged throw, without labels: train on the catalogue's faults, grafted onto healthy curves."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL, PHASES, UNKNOWN, Curves, concatenate
from turnout_lib.methods.curve_classifier.classifier import CurveClassifier
from turnout_lib.simulate.catalogue import Fault
from turnout_lib.simulate.graft import graft
from turnout_lib.station.detect.checks import drive_of

Catalogue = Mapping[str, list[Fault]]
HEALTHY, EACH = 300, 60
#: A name needs this probability and at most this novelty. The throw is already flagged, so health starts at long odds.
LIKELY, FAMILIAR, HEALTH_ODDS = 0.5, 1.25, 0.02
_BY_CHANNEL = dict.fromkeys(PHASES, "ZYJ7") | {"power": "S700K", "current": "ZD6"}


def faults_for(catalogue: Catalogue, machine_type: str, channel: str) -> list[Fault]:
    """The faults of this machine type, else of the usual type for this channel, else of the catalogue's only type."""
    named = {name.upper(): faults for name, faults in catalogue.items()}
    usual = named.get(_BY_CHANNEL.get(channel, ""), next(iter(named.values())) if len(named) == 1 else [])
    stated = machine_type.upper()
    if stated in _BY_CHANNEL.values() and stated != _BY_CHANNEL.get(channel):  # its sizes are for another quantity
        return usual
    return named.get(stated, usual)


def suggest(
    operations: pd.DataFrame, curves: Curves, healthy: Curves, catalogue: Catalogue, seed: int = 0
) -> pd.DataFrame:
    """``operations`` with a diagnosis, confidence and ``advice`` (a ``Fault``) for unknown ones that fit the catalogue.

    ``healthy`` has a ``population`` in its meta, so that faults are grafted onto like machines.
    """
    diagnosis, confidence = (
        operations["diagnosis"].to_numpy(copy=True, dtype=object),
        operations["confidence"].to_numpy(copy=True),
    )
    advice, rng = np.full(len(operations), None), np.random.default_rng(seed)
    waiting = operations[operations["diagnosis"] == UNKNOWN]
    for _, group in waiting.groupby(["population", "by_power", "machine_type"]):
        first = group.iloc[0]
        channels = ["power"] if first["by_power"] else drive_of(first["kind"], curves)
        pool = healthy[rng.permutation(np.flatnonzero(healthy.meta["population"] == first["population"]))[:HEALTHY]]
        faults = faults_for(catalogue, first["machine_type"], channels[0])
        if not (len(pool) and faults and set(channels) <= set(pool.channels)):
            continue
        pool = pool.select(channels)
        pool = pool[pool.complete.all(axis=1)]
        pool.meta["label"] = NORMAL
        if not len(pool) or not len(grafted := graft(pool, faults, EACH, rng)):
            continue
        train, flagged = concatenate([pool, grafted]), curves[group.index.to_numpy()].select(channels)
        model = CurveClassifier(
            priors=dict.fromkeys(train.labels.tolist(), 1) | {NORMAL: HEALTH_ODDS}, random_state=seed
        ).fit(train, train.labels)
        chances = model.predict_proba(flagged)
        names = model.classes_[chances.argmax(axis=1)]
        fits = (chances.max(axis=1) >= LIKELY) & (names != NORMAL) & (model.novelty(flagged) <= FAMILIAR)
        by_name, at = {fault.name: fault for fault in faults}, group.index[fits]
        diagnosis[at], confidence[at] = names[fits], chances.max(axis=1)[fits]
        advice[at] = [by_name[name] for name in names[fits]]
    return operations.assign(diagnosis=diagnosis, confidence=confidence, advice=advice)
