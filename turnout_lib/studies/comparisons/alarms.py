"""How well the unlabelled tool does on simulated fleets, beside a reference-curve alarm and an isolation forest.

The seeds here, and the ``NEW_KINDS`` of fault, were not used while the tool was designed.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.ndimage import uniform_filter1d
from sklearn.ensemble import IsolationForest

from turnout_lib.curves.container import NORMAL, Curves, stretch
from turnout_lib.curves.stages import landmarks
from turnout_lib.curves.window import window
from turnout_lib.evaluation.outcome import Outcome
from turnout_lib.methods.features import StageFeatures
from turnout_lib.simulate.fleet import faults_of, simulate_fleet
from turnout_lib.simulate.history import simulate_history
from turnout_lib.simulate.machines import TYPES
from turnout_lib.station.detect.columns import EFFORTS
from turnout_lib.station.detect.wear import MEASURES
from turnout_lib.station.diagnosis import diagnose
from turnout_lib.station.options import StationOptions
from turnout_lib.studies.study import Study

OURS, SEEDS, THROWS, FAULTS, FALSE_ALARMS = "turnout diagnose", (3000, 3001, 3002), 6000, 120, 0.002
#: How many machines share the throws: each has a reference of its own, or none has.
FLEETS = {"200 throws a machine": 30, "3 throws a machine": 2000}
SEVERITIES = {"mild": (0, 1 / 3), "moderate": (1 / 3, 2 / 3), "gross": (2 / 3, 1.01)}
Change = Callable[[np.ndarray, slice, float], np.ndarray]


def _scaled(profile: Callable[[np.ndarray, float], np.ndarray | float], rows: slice = slice(None)) -> Change:
    def change(curve: np.ndarray, run: slice, severity: float) -> np.ndarray:
        curve[rows, run] *= profile(np.linspace(0, 1, run.stop - run.start), severity)
        return curve

    return change


#: Departures that the catalogue lacks. Each takes a curve, its motor's run and a severity from 0 to 1.
NEW_KINDS: dict[str, Change] = {
    "low supply": _scaled(lambda u, s: 0.95 - 0.3 * s),
    "one channel high": _scaled(lambda u, s: 1.05 + 0.3 * s, slice(0, 1)),
    "hum": _scaled(lambda u, s: 1 + (0.02 + 0.15 * s) * np.sin(150 * u)),
    "sag": _scaled(lambda u, s: 1 - (0.05 + 0.35 * s) * np.exp(-(((u - 0.55) / 0.08) ** 2))),
    "one blow": _scaled(lambda u, s: 1 + (0.15 + s) * (np.abs(u - 0.4) < 0.015)),
    "short stroke": lambda c, run, s: np.hstack(
        [
            c[:, : run.start + 8],
            stretch(c[:, run][:, 8:], round((run.stop - run.start - 8) * (0.95 - 0.3 * s))),
            c[:, run.stop :],
        ]
    ),
}


def jobs(method: str) -> list[partial]:
    """Detection on each kind of fleet, and forecasts on histories."""
    found = [partial(detection, kind, fleet, seed) for kind in TYPES for fleet in FLEETS for seed in SEEDS]
    return found + [partial(forecasts, kind, seed) for kind in TYPES for seed in SEEDS]


def fleet_with_faults(kind: str, machines: int, seed: int, throws: int = THROWS) -> Curves:
    """A fleet in which 2% of the throws have a catalogue fault, and 1% a fault of a new kind."""
    faults, rng = faults_of(kind), np.random.default_rng(seed)
    each = round(throws * FAULTS / THROWS / len(faults))
    curves = simulate_fleet(kind, {NORMAL: throws - each * len(faults), **dict.fromkeys(faults, each)}, machines, seed)
    return _with_new_kinds(curves, throws // 100, rng)


def _with_new_kinds(curves: Curves, count: int, rng: Generator) -> Curves:
    values, meta, marks = list(curves.values), curves.meta.copy(), landmarks(curves)
    for n, at in enumerate(rng.choice(np.flatnonzero(curves.labels == NORMAL), count, replace=False)):
        name, severity = list(NEW_KINDS)[n % len(NEW_KINDS)], rng.random()
        values[at] = NEW_KINDS[name](values[at].copy(), slice(*marks[at, :2]), severity)
        meta.loc[at, ["label", "severity"]] = name, severity
    return replace(curves, values=values, meta=meta)


def baseline_scores(curves: Curves, own: bool, seed: int) -> dict[str, np.ndarray]:
    """A commercial monitor's alarm and an outlier detector, each against the machine's own median if ``own``."""
    groups = curves.meta.groupby(["turnout", "direction"] if own else "direction").indices.values()
    samples, features = (
        window(curves.values, int(1.3 * np.median(curves.lengths))),
        StageFeatures(4, 10).fit_transform(curves),
    )
    alarm = np.zeros(len(curves))
    for rows in groups:
        reference = np.median(samples[rows], axis=0)
        gaps = uniform_filter1d(samples[rows] - reference, 5, axis=2)
        # The tolerance is wide where healthy curves differ, as at the peak and the edges.
        tolerance = np.quantile(np.abs(gaps), 0.95, axis=0) + 0.01 * np.median(reference)
        alarm[rows] = np.sqrt(np.square(gaps / tolerance).mean(axis=(1, 2)))
        features[rows] -= np.median(features[rows], axis=0)
    return {
        "reference-curve alarm": alarm,
        "isolation forest": -IsolationForest(random_state=seed).fit(features).score_samples(features),
    }


def detection(kind: str, fleet: str, seed: int, throws: int = THROWS) -> pd.DataFrame:
    """What the tool flags as it stands, and each method's misses when its threshold gives 2 false alarms in 1,000."""
    curves, outcome, setting = fleet_with_faults(kind, FLEETS[fleet], seed, throws), Outcome(seed), f"{kind}: {fleet}"
    found, meta = diagnose(curves).operations, curves.meta
    healthy, flagged, new = (
        curves.labels == NORMAL,
        (found["status"] != NORMAL).to_numpy(),
        meta["label"].isin(list(NEW_KINDS)),
    )
    unit, clear = (
        (meta["turnout"].str[:7] + (pd.factorize(meta["turnout"])[0] % 30).astype(str)).to_numpy(),
        meta["severity"] >= 1 / 3,
    )
    subsets = {"false alarms": healthy, "moderate and gross": clear, "new kinds": new & clear}
    for name, rows in (
        subsets | {name: meta["severity"].between(*ends, "left") for name, ends in SEVERITIES.items()}
    ).items():
        outcome.measure(setting, OURS, name, flagged[rows], unit[rows])
    named = flagged & ~healthy & ~new
    outcome.measure(setting, OURS, "named", (found["diagnosis"] == meta["label"])[named], unit[named])
    outcome.measure(
        setting, OURS, "new kinds called unknown", (found["diagnosis"] == "unknown")[flagged & new], unit[flagged & new]
    )
    for method, score in (
        {OURS: found["score"].to_numpy()} | baseline_scores(curves, FLEETS[fleet] < 100, seed)
    ).items():
        missed = score <= np.quantile(score[healthy], 1 - FALSE_ALARMS, method="higher")
        outcome.measure(setting, method, "missed", missed[~healthy], unit[~healthy])
    return outcome.scores


def forecasts(kind: str, seed: int) -> pd.DataFrame:
    """Cut histories short, and see whether the throw that came lay in the interval, where nobody maintained it."""
    curves, outcome, options = simulate_history(kind, 600, 12, 0, seed), Outcome(seed), StationOptions()
    visits = curves.meta.loc[curves.meta["maintained"], ["turnout", "time"]]
    truth, places = (
        diagnose(curves, maintenance=visits).operations[list(EFFORTS)].to_numpy(),
        curves.meta.groupby("turnout").indices,
    )
    number = curves.meta.groupby("turnout").cumcount().to_numpy()
    for cut in range(100, 550, 50):
        listed = diagnose(curves[number < cut], maintenance=visits).turnouts.dropna(subset="forecast")
        for row in listed.to_dict("records"):
            ahead = places[row["turnout"]][cut : cut + options.horizon]
            if not curves.meta["maintained"].iloc[ahead].any():
                came = truth[ahead[-1], MEASURES.index(row["measure"])]
                outcome.measure(
                    kind, OURS, "covered", row["forecast_low"] <= came <= row["forecast_high"], row["turnout"]
                )
                outcome.measure(
                    kind, OURS, "interval width", row["forecast_high"] - row["forecast_low"], row["turnout"]
                )
    return outcome.scores


STUDY = Study(
    "alarms",
    {"the tool and its rivals": [StationOptions().sigmas, FALSE_ALARMS]},
    jobs,
    probe=lambda method: detection("S700K", "200 throws a machine", SEEDS[0], 600),
    data=lambda: [SEEDS, THROWS, FLEETS, [fleet_with_faults(kind, 30, SEEDS[0], 600) for kind in TYPES]],
)
