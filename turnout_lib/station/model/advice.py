"""What a trained classifier adds to the verdicts. It adds to the catalogue's knowledge, and never replaces it.

A class is given to a flagged throw only if the class' labelled examples showed the same stage, symptom and ending, on the same
kind of machine. So a fault that the station has never labelled keeps the catalogue's name, and no name contradicts its reason.
"""

import numpy as np
import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.machines.catalogue import Profiles
from turnout_lib.notes import Note
from turnout_lib.readers.class_names import class_key
from turnout_lib.station.detect import terms
from turnout_lib.station.detect.description import TOLD
from turnout_lib.station.detect.naming import is_fault_name, shared_faults, shows_sign, types_of, with_advice
from turnout_lib.station.detect.reasons import introduced
from turnout_lib.station.model.doubts import opinions
from turnout_lib.station.model.trained import Model
from turnout_lib.station.options import StationOptions

#: A class' signature: what a flagged throw must share with its labelled examples to be given its name.
SIGNATURE = ["stage", "symptom", "ending", "profile"]
SEEN_BY_MODEL = Note("the trained model sees this fault: ", "已训练的模型判为此故障：")
NOT_RULED_OUT = Note("; the trained model can't rule out ", "；已训练的模型无法排除：")


def with_model(operations: pd.DataFrame, curves: Curves, model: Model, options: StationOptions) -> pd.DataFrame:
    """``operations``, a row for each of ``curves``, with the classifier's names. Curves that it can't take stay as they are."""
    if model.classifier is None:
        return operations
    types = types_of(options)
    # Only what the catalogue was asked to name is the model's to name.
    flagged = (operations["suggested"] != "") & (operations["label"] == "")
    near_miss = (operations["status"] == terms.NORMAL) & (operations["label"] == "") & (operations["near_reason"] != "")
    said = predictions(model, curves, (flagged | near_miss).to_numpy()).set_axis(operations.index)
    classes = said["diagnosis"].fillna("")
    is_fault = classes.map({name: is_fault_name(name) for name in classes.unique()}).astype(bool)

    # A near miss is a throw that almost departs from its reference. A sure model makes it a warning, with that reason.
    nearly = operations.assign(**{name: operations[f"near_{name}"] for name in TOLD})
    sure = near_miss & is_fault & (said["confidence"] > model.scores.get("least confidence", 0))
    seen = _agrees(nearly, classes.where(sure), model, types)
    named = _agrees(operations, classes.where(flagged & is_fault), model, types)

    operations = operations.copy()
    operations.loc[seen, list(TOLD)] = nearly.loc[seen, list(TOLD)]
    operations = introduced(operations, seen, SEEN_BY_MODEL)
    operations.loc[seen, ["status", "sudden"]] = terms.WARNING, True
    operations.loc[seen | named, ["diagnosis", "confidence"]] = said.loc[seen | named, ["diagnosis", "confidence"]]
    operations.loc[seen | named | (operations["basis"] == terms.LABELS), "basis"] = terms.MODEL
    alternatives = said["alternative"].where((seen | named) & (said["alternative"] != ""))
    return with_advice(_with_alternatives(operations, alternatives, model, types), types)


def _with_alternatives(operations: pd.DataFrame, classes: pd.Series, model: Model, types: Profiles) -> pd.DataFrame:
    """``operations``, with these other ``classes`` added to the reasons of the throws that agree with them."""
    shown = _agrees(operations, classes, model, types)
    if not shown.any():
        return operations
    others = with_advice(operations[shown].assign(diagnosis=classes), types)
    operations = operations.copy()
    operations.loc[shown, "reason"] += str(NOT_RULED_OUT) + others["diagnosis"]
    operations.loc[shown, "reason_zh"] += NOT_RULED_OUT.zh + others["diagnosis_zh"]
    return operations


def predictions(model: Model, curves: Curves, wanted: np.ndarray) -> pd.DataFrame:
    """The classifier's ``opinions`` of each ``wanted`` curve that has its channels; gaps for the rest."""
    kinds = {"diagnosis": str, "confidence": float, "alternative": str}
    said = pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in kinds.items()})
    rows = np.flatnonzero(wanted)
    if len(rows) and set(model.channels) <= set(curves.channels):
        asked = curves[rows].select(model.channels)
        usable = asked.complete.all(axis=1)
        if usable.any():
            said = opinions(model, asked[usable].resample(model.interval_s))[list(said)].set_axis(rows[usable])
    return said.reindex(range(len(curves)))


def _agrees(operations: pd.DataFrame, classes: pd.Series, model: Model, types: Profiles) -> pd.Series:
    """Whether each throw may be given its entry in ``classes``, which is missing where there is none to give.

    The throw must show what the class' labelled examples did, or one of its signs in the catalogue. And the model can't
    overrule a name that it was never trained on, unless the station has corrected that name to this class.
    """
    agrees = pd.Series(False, operations.index)
    signatures = model.scores.get("signatures")
    trained_on = [*model.scores.get("classes", ()), terms.UNKNOWN, ""]
    catalogued = {class_key(fault.name) for profile in types.values() for fault in profile.faults}
    for (name, family), throws in operations[classes.notna()].groupby([classes, "family"]):
        key = class_key(str(name))
        if signatures is None and key not in catalogued:  # a model of 0.1.0 doesn't say how its own classes looked
            agrees[throws.index] = True
            continue
        fits = np.zeros(len(throws), dtype=bool)
        for fault_name, entries in shared_faults(types, str(family)).items():
            if class_key(fault_name) == key:
                fits |= np.any([shows_sign(fault, throws) for fault in entries], axis=0)
        may_replace = set(map(class_key, trained_on))
        shown = throws[SIGNATURE].to_numpy()
        for *signature, suggested in (signatures or {}).get(name, []):
            fits |= (shown[:, : len(signature)] == signature).all(axis=1)  # a signature of 0.2.0 lacks the profile
            may_replace.add(class_key(suggested))
        agrees[throws.index] = fits & [class_key(suggested) in may_replace for suggested in throws["suggested"]]
    return agrees
