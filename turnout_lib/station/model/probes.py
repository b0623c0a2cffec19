"""A few inputs and a classifier's answers to them, kept in its file. If the answers change, the model is refused."""

from typing import Any

import numpy as np

from turnout_lib.curves.container import stretch
from turnout_lib.station.model.trained import Model

#: Processors round differently, and the networks compute in single precision.
TOLERANCE = 1e-3
_NUMERIC_ANSWERS = ("predict_proba", "decision_function", "novelty")
#: Probes for a log model are made up, so that the file gives away none of the logs that it was trained on.
_SENTENCES = [
    "10:02:11 ATP A Radio connection lost\n10:01:07 ATP A Brake test failed\n10:00:00 ATP A Initialised and Started",
    "The train was stopped at the switch because of a fault in the signal, and no relay feedback was received.",
    "列车运行中无线连接超时，道岔无表示，设备故障导致制动停车。",
]
_MOST_CLASS_NAMES = 5


def make_probes(model: Model) -> dict[str, Any]:
    """Inputs for the model's classifier, with its answers."""
    inputs = _texts(model) if model.kind == "logs" else _curves(model)
    return {"inputs": inputs, "answers": _answers(model.classifier, inputs)}


def still_agrees(classifier: Any, probes: dict[str, Any]) -> bool:
    """Whether the classifier answers its probes as it did when it was saved."""
    then = probes["answers"]
    now = _answers(classifier, probes["inputs"])
    numeric = (name for name in then if name != "predict")
    close = all(np.allclose(now[name], then[name], TOLERANCE, TOLERANCE, equal_nan=True) for name in numeric)
    return close and now["predict"].tolist() == then["predict"].tolist()


def _answers(classifier: Any, inputs: list) -> dict[str, np.ndarray]:
    names = [name for name in ("predict", *_NUMERIC_ANSWERS) if hasattr(classifier, name)]
    return {name: np.asarray(getattr(classifier, name)(inputs)) for name in names}


def _texts(model: Model) -> list[str]:
    return [*_SENTENCES, *map(str, model.classifier.classes_[:_MOST_CLASS_NAMES])]


def _curves(model: Model) -> list[np.ndarray]:
    """A healthy curve as it is, harder at its start, harder at its end, slower, and cut short."""
    curve = _healthy_curve(model)
    length = curve.shape[1]
    ramp = np.linspace(1, 1.4, length)
    return [curve, curve * ramp[::-1], curve * ramp, stretch(curve, length + length // 4), curve[:, : length // 2 + 1]]


def _healthy_curve(model: Model) -> np.ndarray:
    if model.examples is not None and set(model.channels) <= set(model.examples.channels):
        for curve in model.examples.select(model.channels):
            if np.isfinite(curve).all():
                return curve
    return np.outer(model.peaks, 0.4 + 0.6 * np.exp(-np.arange(100) / 3))  # an inrush, and then a plateau
