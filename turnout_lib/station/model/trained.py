"""A trained model, and what it knows of the data that it was trained on."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import UNITS, Curves
from turnout_lib.errors import InputError
from turnout_lib.logs import Logs

EXAMPLES_EACH, EXAMPLES_IN_ALL = 20, 6000
#: Typical peaks this many times those of training mean another unit or another kind of machine.
MISMATCH = 5


def examples_of(throws: pd.DataFrame, by: str | list[str]) -> pd.DataFrame:
    """The first throws of each group: more of them where the groups are few, and fewer where they are very many."""
    groups = throws.groupby(by)
    return groups.head(
        int(np.clip(EXAMPLES_IN_ALL / max(groups.ngroups, 1), 5, max(EXAMPLES_EACH, 300 / max(groups.ngroups, 1))))
    )


def typical_peaks(curves: Curves) -> list[float]:
    """The median peak of each channel."""
    some = curves.values[:: max(1, len(curves) // 2000)]
    return pd.DataFrame([np.abs(curve).max(axis=1) for curve in some]).median().tolist()


@dataclass
class Model:
    """What ``train`` returns and a model file holds.

    Attributes
    ----------
    kind : {"curves", "logs"}
    method : str
    classifier : estimator or None
        None for curves without labels: the model is then only a reference.
    scores : dict
        The held-out scores, and how they were measured.
    channels, interval_s, peaks
        What the training curves were like. ``units`` follows from the channels.
    throws, examples
        The measurements of the healthy training throws, and some of their curves: the reference.
    hierarchy : dict
        For logs, each class's first-level class.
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

    def check(self, data: Curves | Logs) -> None:
        """Refuse data of another kind, with other channels, at another sampling rate or on another scale."""
        if self.kind != ("logs" if isinstance(data, Logs) else "curves"):
            raise InputError(f"The model was trained on {self.kind}, and {data.source} doesn't hold {self.kind}.")
        if isinstance(data, Logs):
            return
        if not set(self.channels) <= set(data.channels):
            raise InputError(
                f"The model needs the channels {', '.join(self.channels)}; {data.source} has {', '.join(data.channels)}."
            )
        if (other := ~np.isclose(data.intervals, self.interval_s, rtol=0.02)).any():
            raise InputError(
                f"The model was trained on samples {1000 * self.interval_s:g} ms apart; {data.source} has them "
                f"{1000 * data.intervals[other][0]:g} ms apart. Train a model on data at that rate."
            )
        # A few curves may all be faults; only a file's worth says what its unit is.
        for name, unit, then, now in zip(
            self.channels, self.units, self.peaks, typical_peaks(data.select(self.channels)), strict=True
        ):
            if len(data) >= 10 and now > 0 and not 1 / MISMATCH < now / (then or now) < MISMATCH:
                raise InputError(
                    f"Channel {name} peaks at about {now:.3g} in {data.source}, and at {then:.3g} ({unit}) in the model's "
                    "training data. Check the unit (read.current_unit, read.power_unit), or train on these machines."
                )

    def diagnose(self, data: Curves | list[str]) -> pd.DataFrame:
        """The classifier's ``diagnosis`` and ``confidence``, with whatever else it can say."""
        if hasattr(self.classifier, "diagnose"):
            return self.classifier.diagnose(data)
        chances = (
            self.classifier.predict_proba(data).max(axis=1) if hasattr(self.classifier, "predict_proba") else np.nan
        )
        return pd.DataFrame({"diagnosis": self.classifier.predict(data), "confidence": chances})
