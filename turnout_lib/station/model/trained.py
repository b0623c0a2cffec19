"""A trained model, and what it knows of the data that it was trained on."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import UNITS, Curves
from turnout_lib.errors import InputError
from turnout_lib.logs import Logs
from turnout_lib.station.model.first_measures import measured_again

#: A model keeps the first curves of each turnout and direction: about 6,000 in all, but from 5 to 20 of each.
EXAMPLES_IN_ALL, FEWEST_EXAMPLES, MOST_EXAMPLES = 6000, 5, 20
#: Typical peaks this many times those of training mean another unit or another kind of machine.
MISMATCH = 5
#: The unit is checked only on so many curves or more, since fewer may all be faults.
FEWEST_FOR_UNIT = 10


def examples_of(throws: pd.DataFrame) -> pd.DataFrame:
    """The throws whose curves a model keeps, so that a later release can measure its baselines again."""
    series = throws.groupby(["turnout", "direction"])
    return series.head(int(np.clip(EXAMPLES_IN_ALL / max(series.ngroups, 1), FEWEST_EXAMPLES, MOST_EXAMPLES)))


def typical_peaks(curves: Curves) -> list[float]:
    """The median peak of each channel."""
    some = curves.values[:: max(1, len(curves) // 2000)]
    return pd.DataFrame([np.abs(curve).max(axis=1) for curve in some]).median().tolist()


@dataclass
class Model:
    """What ``train`` returns and a model file holds.

    Parameters
    ----------
    kind : {"curves", "logs"}
        What it was trained on.
    method : str
        The name of the classifier's method.
    classifier : estimator or None
        None for curves without labels: the model is then only a reference.
    source : str
        Where the training data came from.
    simulated : bool
        Whether that data was simulated.
    scores : dict
        The held-out scores, and how they were measured.
    channels : tuple of str
        Those of the training curves. ``units`` follows from them.
    interval_s : float
        The seconds between their samples.
    peaks : list of float
        Each channel's typical peak.
    throws : DataFrame or None
        The measurements and labels of the training throws.
    examples : Curves or None
        Some of the healthy curves.
    hierarchy : dict
        For logs, each class's first-level class.

    Examples
    --------
    >>> from turnout_lib import simulate_fleet, train
    >>> model = train(simulate_fleet("S700K", {"normal": 60}, machines=2))
    >>> model.kind, model.units
    ('curves', ['W'])
    """

    kind: str
    method: str
    classifier: Any
    source: str
    simulated: bool
    scores: dict[str, Any] = field(default_factory=dict)
    channels: tuple[str, ...] = ()
    interval_s: float = 0.0
    peaks: list[float] = field(default_factory=list)
    throws: pd.DataFrame | None = None
    examples: Curves | None = None
    hierarchy: dict[str, str] = field(default_factory=dict)

    @property
    def units(self) -> list[str]:
        """Each channel's unit."""
        return [UNITS.get(name, "unknown") for name in self.channels]

    @property
    def reference(self) -> pd.DataFrame:
        """The training throws, in today's measures."""
        if self.throws is None or self.examples is None:
            raise InputError("This model holds no reference of what is healthy.")
        return measured_again(self.throws, self.examples)

    def check(self, data: Curves | Logs) -> None:
        """Refuse data of another kind, with none of the training data's channels, or on another scale.

        Parameters
        ----------
        data : Curves or Logs
            What the model is to be used on.
        """
        if self.kind != ("logs" if isinstance(data, Logs) else "curves"):
            raise InputError(f"The model was trained on {self.kind}, and {data.source} doesn't hold {self.kind}.")
        if isinstance(data, Logs):
            return
        kinds = [] if self.throws is None else [kind.split(" ") for kind in self.throws["kind"].unique()]
        if not any(set(channels) <= set(data.channels) for channels in (self.channels, *kinds)):
            raise InputError(
                f"The model needs the channels {', '.join(self.channels)}; {data.source} has {', '.join(data.channels)}."
            )
        peaks = dict(zip(data.channels, typical_peaks(data), strict=True)) if len(data) >= FEWEST_FOR_UNIT else {}
        for name, unit, then in zip(self.channels, self.units, self.peaks, strict=True):
            now = peaks.get(name, 0)
            if now > 0 and not 1 / MISMATCH < now / (then or now) < MISMATCH:
                raise InputError(
                    f"Channel {name} peaks at about {now:.3g} in {data.source}, and at {then:.3g} ({unit}) in the model's "
                    "training data. Check the unit (read.current_unit, read.power_unit), or train on these machines."
                )

    def diagnose(self, data: Curves | list[str]) -> pd.DataFrame:
        """Ask the classifier about each record.

        Parameters
        ----------
        data : Curves or list of str
            Curves, or the texts of logs.

        Returns
        -------
        DataFrame
            Its ``diagnosis`` and ``confidence``, with whatever else it can say.
        """
        if hasattr(self.classifier, "diagnose"):
            return self.classifier.diagnose(data)
        confidence = (
            self.classifier.predict_proba(data).max(axis=1) if hasattr(self.classifier, "predict_proba") else np.nan
        )
        return pd.DataFrame({"diagnosis": self.classifier.predict(data), "confidence": confidence})
