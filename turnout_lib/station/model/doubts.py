"""Where a trained classifier isn't sure: between two faults, or on a machine unlike those that it learnt from."""

import warnings

import pandas as pd

from turnout_lib.curves.container import UNKNOWN, Curves
from turnout_lib.notes import Note, Wording
from turnout_lib.station.detect.naming import is_fault_name
from turnout_lib.station.model.trained import Model

#: So many of a turnout's latest throws are enough to say whether the classifier knows its kind.
ENOUGH_THROWS = 20
#: The note names at most so many turnouts.
_MOST_NAMED = 10
_UNFAMILIAR = Wording(
    "The latest curves of {turnouts} are unlike any that the model was trained on, so don't rely on the names that it "
    "gives there. If they are healthy, train it again with them.",
    "{turnouts} 最近的曲线与模型训练时见过的曲线都不相似，模型在这些道岔上给出的故障名称不可靠。若这些曲线正常，请加入后重新训练。",
)


def opinions(model: Model, data: Curves | list[str]) -> pd.DataFrame:
    """``model.diagnose``, with the ``alternative``: the likeliest other fault that it can't rule out, or ""."""
    if not hasattr(model.classifier, "predict_set"):
        return model.diagnose(data).assign(alternative="")
    # Only suspect throws are asked about, so they may all be strange without the machine being an unfamiliar one.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        said = model.classifier.diagnose(data, alternatives=True)
    faults = set(filter(is_fault_name, model.classifier.classes_))

    def other_fault(diagnosis: str, alternatives: list[str]) -> str:
        others = (name for name in alternatives if name in faults and name != diagnosis)
        return "" if diagnosis == UNKNOWN else next(others, "")

    return said.assign(alternative=list(map(other_fault, said["diagnosis"], said["alternatives"])))


def unfamiliar_machines(model: Model, curves: Curves) -> list[Note]:
    """A note on the turnouts, if any, whose latest throws the classifier doesn't recognise."""
    if not hasattr(model.classifier, "unfamiliar_groups") or not set(model.channels) <= set(curves.channels):
        return []
    throws = curves.meta.sort_values("time", kind="stable")
    latest = curves[throws.groupby("turnout").tail(ENOUGH_THROWS).index.to_numpy()].select(model.channels)
    latest = latest[latest.complete.all(axis=1)]
    strangers = model.classifier.unfamiliar_groups(latest, latest.meta["turnout"]) if len(latest) else []
    named = ", ".join(strangers[:_MOST_NAMED]) + " …" * (len(strangers) > _MOST_NAMED)
    return [_UNFAMILIAR(turnouts=named)] if strangers else []
