"""Where a trained classifier isn't sure: between two faults, or on a machine unlike those that it learnt from."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.notes import Note, Wording
from turnout_lib.station.detect.naming import is_fault_name
from turnout_lib.station.model.trained import Model

#: So many of a turnout's latest healthy throws are enough to say whether the classifier knows its kind.
ENOUGH_THROWS = 20
#: The note names at most so many turnouts.
_MOST_NAMED = 10
_UNFAMILIAR = Wording(
    "The healthy curves of {turnouts} are unlike any that the model was trained on, so don't rely on the names that it "
    "gives there. Train it again with their throws.",
    "{turnouts} 的正常曲线与模型训练时见过的曲线都不相似，模型在这些道岔上给出的故障名称不可靠。请加入它们的动作记录后重新训练。",
)


def opinions(model: Model, curves: Curves) -> pd.DataFrame:
    """The classifier's ``diagnosis`` and ``confidence``, and the likeliest ``second`` fault that it can't rule out, or ""."""
    # Only suspect throws are asked about, so they may all be strange without the machine being an unfamiliar one.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        said = model.diagnose(curves)[["diagnosis", "confidence"]]
        sets = model.classifier.predict_set(curves) if hasattr(model.classifier, "predict_set") else [[]] * len(curves)
    return said.assign(second=[_second(classes, first) for classes, first in zip(sets, said["diagnosis"], strict=True)])


def _second(classes: list[Any], first: Any) -> str:
    others = (name for name in classes if name != first and is_fault_name(name))
    return next(others, "") if first in classes else ""


def unfamiliar_machines(model: Model, healthy: Curves) -> list[Note]:
    """A note on the turnouts, if any, whose ``healthy`` throws the classifier doesn't recognise."""
    if not hasattr(model.classifier, "unfamiliar") or not set(model.channels) <= set(healthy.channels):
        return []
    healthy = healthy.select(model.channels)
    healthy = healthy[healthy.complete.all(axis=1)]
    latest = {name: rows[-ENOUGH_THROWS:] for name, rows in healthy.meta.groupby("turnout").indices.items()}
    strangers = [str(name) for name, rows in latest.items() if model.classifier.unfamiliar(healthy[np.sort(rows)])]
    named = ", ".join(strangers[:_MOST_NAMED]) + " …" * (len(strangers) > _MOST_NAMED)
    return [_UNFAMILIAR(turnouts=named)] if strangers else []
