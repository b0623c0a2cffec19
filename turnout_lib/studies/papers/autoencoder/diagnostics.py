"""What the autoencoder does besides naming faults, and which cues it relies on."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from turnout_lib.curves.container import Curves, stretch
from turnout_lib.evaluation.outcome import LEAK_FREE, Outcome
from turnout_lib.evaluation.splits import units
from turnout_lib.methods.autoencoder.classifier import MaskedAutoencoderClassifier

#: In both faults the motor stalls until it is cut off. They differ only in when the stall begins.
STALLS = ("jam mid-throw", "fails to lock")
#: By this time every stall has begun, since a healthy throw would be over.
STALLED_BY_S = 6.0
#: An early and a late cut-off, and a weak and a strong machine, all within the simulated fleet's range.
CUT_OFFS_S, GAINS = (13.0, 19.0), (0.95, 1.05)
TURNED_BY_CUT_OFF, TURNED_BY_LEVEL = "turned by the cut-off time", "turned by the level"
FALLEN_BY_HALFWAY = "share of the loss's fall by halfway"
#: One batch's loss is noisy, so it is averaged over this many batches.
_SMOOTHED_BATCHES = 10


def stall_accuracy(confusion: np.ndarray, classes: list[str]) -> np.ndarray:
    """The mean recall of the two stalls, for ``Evidence.draws``. Guessing between them gives a half."""
    rows = [classes.index(name) for name in STALLS]
    with np.errstate(invalid="ignore"):
        return (confusion[..., rows, rows] / confusion[..., rows, :].sum(axis=-1)).mean(axis=-1)


def measure_shortcuts(outcome: Outcome, method: str, model: Any, test: Curves) -> None:
    """How often a stall's diagnosis changes with its cut-off time or its level, neither of which says anything of the fault."""
    stalls = test[np.isin(test.labels, STALLS) & (test.lengths * test.intervals > 2 * STALLED_BY_S)]
    if set(stalls.labels) != set(STALLS):
        return
    variants = {
        TURNED_BY_CUT_OFF: [_cut_off_at(stalls, seconds) for seconds in CUT_OFFS_S],
        TURNED_BY_LEVEL: [replace(stalls, values=[gain * curve for curve in stalls]) for gain in GAINS],
    }
    for name, (one, other) in variants.items():
        outcome.measure(LEAK_FREE, method, name, model.predict(one) != model.predict(other), units(stalls).of_rows)


def measure_positions(
    outcome: Outcome, setting: str, method: str, model: MaskedAutoencoderClassifier, test: Curves
) -> None:
    """The overlap (intersection over union) of the stretch that the position head marks with the true one."""
    placed = test[test.meta["from_s"].notna().to_numpy()]
    if not (model.locates_ and len(placed)):
        return
    found = model.diagnose(placed)[["from_s", "to_s"]].fillna(0)
    true = placed.meta
    both = (np.minimum(found["to_s"], true["to_s"]) - np.maximum(found["from_s"], true["from_s"])).clip(lower=0)
    either = (found["to_s"] - found["from_s"]) + (true["to_s"] - true["from_s"]) - both
    outcome.measure(setting, method, "position overlap", (both / either).fillna(0), units(placed).of_rows)


def measure_convergence(outcome: Outcome, setting: str, method: str, model: MaskedAutoencoderClassifier) -> None:
    """How much of the training loss's whole fall lies in the first half of training."""
    total = model.history_.drop(columns="accuracy").sum(axis=1)
    loss = total.rolling(_SMOOTHED_BATCHES, min_periods=1).mean().to_numpy()
    outcome.measure(setting, method, FALLEN_BY_HALFWAY, (loss[0] - loss[len(loss) // 2]) / (loss[0] - loss[-1]))


def measure_rejection(
    outcome: Outcome, method: str, model: MaskedAutoencoderClassifier, known: Curves, unknown: Curves
) -> None:
    """How many curves of familiar and of unknown kinds the model calls unknown."""
    if not len(unknown):
        return
    of_known = model.novelty(known)
    of_unknown = model.novelty(unknown)
    outcome.measure(LEAK_FREE, method, "known rejected", of_known > 1, units(known).of_rows)
    outcome.measure(LEAK_FREE, method, "unknown rejected", of_unknown > 1, units(unknown).of_rows)
    is_unknown = np.repeat([False, True], [len(known), len(unknown)])
    outcome.measure(LEAK_FREE, method, "unknown AUROC", roc_auc_score(is_unknown, np.append(of_known, of_unknown)))


def _cut_off_at(stalls: Curves, seconds: float) -> Curves:
    values = []
    for curve, interval_s in zip(stalls, stalls.intervals, strict=True):
        kept = round(STALLED_BY_S / interval_s)
        values.append(np.hstack([curve[:, :kept], stretch(curve[:, kept:], round(seconds / interval_s) - kept)]))
    return replace(stalls, values=values)
