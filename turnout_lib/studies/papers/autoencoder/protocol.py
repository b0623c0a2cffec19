"""The masked autoencoder: masked copies on both sides of the split, and then whole machines held out."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.manifold import TSNE
from sklearn.metrics import roc_auc_score

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.curves.window import window
from turnout_lib.datasets.simulated import zyj7
from turnout_lib.evaluation.outcome import LEAK_FREE, PUBLISHED, Outcome
from turnout_lib.evaluation.splits import split, units
from turnout_lib.methods.autoencoder.classifier import MaskedAutoencoderClassifier
from turnout_lib.methods.autoencoder.cnn_gru import CNNGRUClassifier
from turnout_lib.methods.autoencoder.masking import expand, patterns
from turnout_lib.methods.partition import deal, thin
from turnout_lib.methods.rivals import effort
from turnout_lib.studies.experiment import Experiment

MODEL, RIVAL, ON_TRAINING = "masked autoencoder", "CNN-GRU", ", on its training set"
LONGER = "trained 3 times as long"
ABLATIONS = {"no masking": "masking", "no position code": "position_code", "no decoder": "decoder"}
CHECKPOINTS = (10 / 300, 50 / 300, 150 / 300, 1)
MOST_NORMAL, MOST_FAULTS = 7905, 60


def simulate(seed: int, quick: bool) -> Curves:
    """The paper's data set, simulated."""
    return zyj7(seed, 600, 10) if quick else zyj7(seed)


def run(
    data: Curves, seed: int, quick: bool, *, iterations: int = 300, batch_size: int = 256, noise: float = 0.1
) -> Outcome:
    """Both protocols, the rival and the ablations."""
    outcome = Outcome(seed)
    shared: dict[str, Any] = {
        "iterations": effort(iterations, quick),
        "batch_size": batch_size,
        "noise": noise,
        "random_state": seed,
    }
    flags = data.meta.reindex(columns=["reserve", "held_out"], fill_value=False)
    _as_published(outcome, data[~flags["reserve"].to_numpy()], shared, quick)
    train, test = split(data[~flags["held_out"].to_numpy()], 1 / 6 if flags["reserve"].any() else 0.3, seed)
    models = {MODEL: MaskedAutoencoderClassifier(**shared), RIVAL: CNNGRUClassifier(**shared)}
    models |= {
        name: MaskedAutoencoderClassifier(**shared).set_params(**{part: False}) for name, part in ABLATIONS.items()
    }
    models[LONGER] = MaskedAutoencoderClassifier(**shared | {"iterations": 3 * shared["iterations"]})
    for name, model in models.items():
        outcome.test(LEAK_FREE, name, outcome.fit(LEAK_FREE, name, model, train), test)
    for name in (MODEL, RIVAL):
        outcome.tally(LEAK_FREE, name + ON_TRAINING, train, models[name].predict(train))
    _place_faults(outcome, LEAK_FREE, models[MODEL], test)
    _reject_unknown(outcome, models[MODEL], test, data[flags["held_out"].to_numpy()])
    outcome.exhibits |= {"long history": models[LONGER].history_, ("sizes", LEAK_FREE): _sizes(train, test)}
    return outcome


def _as_published(outcome: Outcome, data: Curves, shared: dict[str, Any], quick: bool) -> None:
    rng = np.random.default_rng(outcome.seed)
    healthy = data.labels == (NORMAL if NORMAL in data.labels else data.meta["label"].mode()[0])
    normal, faults = np.flatnonzero(healthy), np.flatnonzero(~healthy)
    kept = np.append(rng.permutation(normal)[:MOST_NORMAL], faults[thin(data.labels[faults], MOST_FAULTS, rng)])
    all_masks = patterns(50, int(np.ceil(np.median(data.lengths[normal]) / 10)))
    rows, which = expand(~healthy[kept], all_masks, rng)
    copies, masks, held = data[kept[rows]], all_masks[which], np.zeros(len(rows), dtype=bool)
    for part, shares in ((healthy[kept[rows]], (9, 1)), (~healthy[kept[rows]], (5, 1))):
        held[part] = deal(copies.labels[part], None, shares, rng) == 1
    sides = {"train": (copies[~held], masks[~held]), "test": (copies[held], masks[held])}
    model, marks = MaskedAutoencoderClassifier(**shared), {max(1, round(c * shared["iterations"])) for c in CHECKPOINTS}
    (train, train_masks), (test, test_masks) = sides.values()
    probe, on_test, confusions = rng.permutation(len(test))[:256], {}, {}
    classes = sorted(set(copies.labels), key=lambda name: (name != NORMAL, name))

    def watch(iteration: int) -> None:
        if iteration % 5 == 1 or iteration in marks:
            on_test[iteration] = model.evaluate(test[probe], test.labels[probe], test_masks[probe])
        for side, (curves, hidden) in sides.items() if iteration in marks else ():
            counts = pd.crosstab(curves.labels, model.predict(curves, hidden))
            confusions[side, iteration] = counts.reindex(index=classes, columns=classes, fill_value=0)

    model.fit(train, train.labels, masks=train_masks, callback=watch)
    rival = outcome.fit(PUBLISHED, RIVAL, CNNGRUClassifier(**shared), train, masks=train_masks)
    for name, fitted in ((MODEL, model), (RIVAL, rival)):
        outcome.test(PUBLISHED, name, fitted, test, masks=test_masks)
        outcome.tally(PUBLISHED, name + ON_TRAINING, train, fitted.predict(train, train_masks))
    _place_faults(outcome, PUBLISHED, model, data[faults])
    shown = thin(train.labels, 200 if quick else 1500, rng)
    visible = window(train[shown].values, model.length, model.shrink_) * ~train_masks[shown].repeat(10, axis=1)[:, None]
    picks = [int(np.flatnonzero(test.labels == name)[-1]) for name in classes[:3] if name in test.labels]
    outcome.exhibits |= {
        "history": model.history_,
        "test history": pd.DataFrame(on_test).T.rename_axis("iteration"),
        "confusions": confusions,
        ("sizes", PUBLISHED): _sizes(train, test),
        "t-SNE": (
            TSNE(
                perplexity=min(30, len(shown) - 1), max_iter=300 if quick else 600, random_state=outcome.seed
            ).fit_transform(visible.reshape(len(shown), -1)),
            train.labels[shown],
        ),
        "reconstruction": {
            "curves": window(test[picks].values, model.length, model.shrink_),
            "rebuilt": model.reconstruct(test[picks], test_masks[picks]),
            "masks": test_masks[picks],
            "titles": test.labels[picks],
            "channel": data.channels[0],
            "interval_s": model.interval_s_ * model.shrink_,
        },
    }


def _sizes(train: Curves, test: Curves) -> pd.DataFrame:
    return (
        pd.DataFrame({"train": train.meta["label"].value_counts(), "test": test.meta["label"].value_counts()})
        .fillna(0)
        .astype(int)
    )


def _place_faults(outcome: Outcome, setting: str, model: MaskedAutoencoderClassifier, curves: Curves) -> None:
    """The overlap (intersection over union) of the stretch that the position head marks with the true one."""
    placed = curves[curves.meta["from_s"].notna().to_numpy()]
    if model.locates_ and len(placed):
        found, true = (
            model.diagnose(placed)[["from_s", "to_s"]].fillna(0).to_numpy(),
            placed.meta[["from_s", "to_s"]].to_numpy(),
        )
        both = np.maximum(np.minimum(found[:, 1], true[:, 1]) - np.maximum(found[:, 0], true[:, 0]), 0)
        either = np.maximum(np.ptp(found, axis=1) + np.ptp(true, axis=1) - both, 1e-9)
        outcome.measure(setting, MODEL, "position overlap", both / either, units(placed)[0])


def _reject_unknown(outcome: Outcome, model: MaskedAutoencoderClassifier, known: Curves, unknown: Curves) -> None:
    if len(unknown):
        scores = {"known": model.novelty(known), "unknown": model.novelty(unknown)}
        for (kind, novelty), curves in zip(scores.items(), (known, unknown), strict=True):
            outcome.measure(LEAK_FREE, MODEL, f"{kind} rejected", novelty > 1, units(curves)[0])
        truth = np.repeat([0, 1], [len(known), len(unknown)])
        outcome.measure(LEAK_FREE, MODEL, "unknown AUROC", roc_auc_score(truth, np.concatenate(list(scores.values()))))
        kinds = np.append(np.where(known.labels == NORMAL, NORMAL, "known faults"), unknown.labels)
        outcome.exhibits["novelty"] = pd.DataFrame({"kind": kinds, "novelty": np.concatenate(list(scores.values()))})


EXPERIMENT = Experiment(
    "autoencoder",
    simulate,
    {"whole protocol": run},
    {"iterations": 300, "batch_size": 256, "noise": 0.1},
    lambda: zyj7(0, 30, 2),
    {"iterations": 16, "batch_size": 16},
)
