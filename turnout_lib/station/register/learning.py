"""Learn from the findings: the store as labelled curves, and a new model that is tested against the current one."""

import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.errors import InputError
from turnout_lib.notes import Note, Wording
from turnout_lib.station.detect.terms import FLAGGED
from turnout_lib.station.diagnosis import diagnose
from turnout_lib.station.model.file import save_model
from turnout_lib.station.model.trained import Model
from turnout_lib.station.model.training import train
from turnout_lib.station.register import journal
from turnout_lib.station.register.curves import load_curves
from turnout_lib.station.register.judging import Progress, catch_up
from turnout_lib.station.register.models import current_model, current_model_id, keep_model
from turnout_lib.station.register.settings import options_of
from turnout_lib.station.register.store import Store

#: Training uses every finding, and about this many other throws: each turnout's first, and the rest spread evenly through time.
MOST_UNLABELLED = 20_000
FIRST_THROWS = 60
#: The share of the new findings, and of the quiet throws, on which two models are compared.
HELD_OUT = 1 / 3
_NOTHING_NEW = Note(
    "No fault has been confirmed since the current model was trained. Record what was found, then retrain.",
    "当前模型训练之后还没有新确认的故障。请先记录检查结果，再重新训练。",
)
_NO_THROWS = Wording("{folder} has no throws yet.", "{folder} 中还没有动作记录。")
_TOO_FEW = Note(
    "Retraining needs faults confirmed in two separate cases: one to learn from, and one to test on.",
    "重新训练至少需要两起分别确认的故障：一起用于学习，一起用于测试。",
)


def labelled_curves(store: Store) -> Curves:
    """The station's throws, labelled for training.

    A finding, or else a label in the throw's own file, is its label. Of the other throws, those that the detector passed
    are ``normal``, and the rest have no label: a suggested name is never trained on. ``meta`` adds the finding's ``entry``, and
    its ``case``: the alarm, or for a throw without one the turnout and the day.
    """
    catch_up(store)
    with store.reading():
        return _labelled_curves(store)


def _labelled_curves(store: Store) -> Curves:
    labelled = store.table(
        f"SELECT id, {journal.LABEL} AS stated, "
        "(SELECT max(entry) FROM entry_throws JOIN standing ON standing.id = entry WHERE throw = throws.id) AS entry, "
        "coalesce((SELECT 'alarm ' || alarm FROM members WHERE throw = id), turnout || date(moment / 1000000, 'unixepoch')) "
        "AS 'case' FROM throws WHERE id IN (SELECT throw FROM entry_throws UNION SELECT id FROM throws WHERE label != '')"
    ).set_index("id")
    throws = (
        store.table("SELECT id, turnout, moment, status FROM verdicts")
        .sort_values(["moment", "id"])
        .join(labelled, on="id")
    )
    if throws.empty:
        raise InputError(_NO_THROWS(folder=store.folder))
    stated = throws["stated"].fillna("").astype(str)
    throws["label"] = stated.mask((stated == "") & (throws["status"] == NORMAL), NORMAL)
    nth = throws.groupby("turnout").cumcount()
    first = min(FIRST_THROWS, MOST_UNLABELLED // throws["turnout"].nunique())
    every = 2 * (len(throws) // (2 * MOST_UNLABELLED)) + 1  # odd, so that both directions are taken
    chosen = throws[throws["entry"].notna() | ~stated.isin(["", NORMAL]) | (nth < first) | (nth % every == 0)]
    curves = load_curves(store, chosen["id"])
    names = curves.meta["operation_id"]
    meta = curves.meta.drop(columns="id").assign(
        operation_id=names.mask(names.duplicated(keep=False), names + "@" + curves.meta["id"].astype(str)),
        **chosen[["label", "entry", "case"]].reset_index(drop=True),
    )
    return replace(curves, meta=meta)


@dataclass(frozen=True)
class Score:
    """Counts of held-out throws: the ``faults`` and those given the ``right`` name; the ``healthy`` and those ``flagged``."""

    faults: int
    right: int
    healthy: int
    flagged: int

    @property
    def mistakes(self) -> int:
        """Faults without their name, and false alarms."""
        return self.faults - self.right + self.flagged


def retrain(store: Store, by: journal.Signed, progress: Progress = lambda step, share: None) -> dict[str, Any]:
    """Train on the findings, and use the new model unless the current one does better on throws that neither has seen.

    Returns both scores, as ``current`` and ``new``, and whether the new model was ``kept``. It is stored in either case.
    """
    with store.reading():
        curves = _labelled_curves(store)
        options = options_of(store)
        visits = journal.visits(store)
        current = current_model(store)
        learnt_through = store.value("SELECT last_entry FROM models WHERE id = ?", current_model_id(store)) or 0
        last_entry = journal.last_entry(store)
    held = _held_out(curves.meta, learnt_through)

    def score(model: Model | None) -> Score:
        test = curves[held]
        said = diagnose(test, curves[~held], model, visits, options).operations
        healthy = test.labels == NORMAL
        flagged = said["status"].isin(FLAGGED).to_numpy()
        right = flagged & (said["diagnosis"].to_numpy() == test.labels)
        return Score(*(int(rows.sum()) for rows in (~healthy, right, healthy, flagged & healthy)))

    progress("testing", 0.1)
    scores = {"current": score(current), "new": score(train(curves[~held], options=options, maintenance=visits))}
    progress("training", 0.5)
    model = train(curves, options=options, maintenance=visits)
    facts: dict[str, Any] = {name: asdict(found) for name, found in scores.items()}
    facts["kept"] = scores["new"].mistakes <= scores["current"].mistakes
    facts["classes"] = curves.meta.loc[~curves.meta["label"].isin(["", NORMAL]), "label"].value_counts().to_dict()
    with tempfile.TemporaryDirectory() as folder:
        save_model(model, file := Path(folder) / "station.model")
        with store.writing():
            number = keep_model(store, file, facts, last_entry)
            if facts["kept"]:
                journal.choose_model(store, number, by)
    return facts


def _held_out(meta: pd.DataFrame, learnt_through: int) -> np.ndarray:
    """The latest cases of those that the current model never saw, each whole; and some later throws that are healthy."""
    faults = meta[~meta["label"].isin(["", NORMAL])]
    first_entry = faults["entry"].astype(float).fillna(0).groupby(faults["case"], sort=False).min()
    unseen = first_entry.index[first_entry > learnt_through] if learnt_through else first_entry.index
    if len(first_entry) < 2:
        raise InputError(_TOO_FEW)
    if unseen.empty:
        raise InputError(_NOTHING_NEW)
    cases = unseen[-int(np.ceil(HELD_OUT * len(unseen))) :]
    later = meta.groupby("turnout").cumcount() >= FIRST_THROWS
    drawn = np.random.default_rng(0).random(len(meta)) < HELD_OUT
    return (meta["case"].isin(cases) & (meta["label"] != "") | (later & drawn & (meta["label"] == NORMAL))).to_numpy()
