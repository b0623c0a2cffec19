"""What the autoencoder paper's figures show, taken from a model as it trains and afterwards."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors

from turnout_lib.curves.container import NORMAL
from turnout_lib.curves.window import window
from turnout_lib.methods.autoencoder.classifier import MaskedAutoencoderClassifier
from turnout_lib.methods.partition import thin
from turnout_lib.studies.papers.autoencoder.design import SEGMENT_SAMPLES, MaskedCurves

#: The paper shows its confusion matrices after 10, 50, 150 and all 300 iterations.
CHECKPOINTS = (10 / 300, 50 / 300, 150 / 300, 1)
#: The test losses are computed on ``_FOLLOWED`` copies, once in ``_EVERY`` iterations.
_FOLLOWED, _EVERY = 256, 5


class Progress:
    """A callback for ``fit`` that follows the test set's losses, and keeps confusion matrices at the checkpoints."""

    def __init__(self, model: MaskedAutoencoderClassifier, train: MaskedCurves, test: MaskedCurves) -> None:
        self.model = model
        self.sides = {"train": train, "test": test}
        self.classes = sorted({*train.curves.labels, *test.curves.labels}, key=lambda name: (name != NORMAL, name))
        self.checkpoints = {max(1, round(share * model.iterations)) for share in CHECKPOINTS}
        self.followed = test.take(np.random.default_rng(0).permutation(len(test.curves))[:_FOLLOWED])
        self.on_test: dict[int, dict[str, float]] = {}
        self.confusions: dict[str, dict[str, pd.DataFrame]] = {side: {} for side in self.sides}

    def __call__(self, iteration: int) -> None:
        if iteration % _EVERY == 1 or iteration in self.checkpoints:
            curves, masks = self.followed
            self.on_test[iteration] = self.model.evaluate(curves, curves.labels, masks)
        if iteration in self.checkpoints:
            for side, (curves, masks) in self.sides.items():
                counts = pd.crosstab(curves.labels, self.model.predict(curves, masks))
                counts = counts.reindex(index=self.classes, columns=self.classes, fill_value=0)
                self.confusions[side][f"{side}, iteration {iteration}"] = counts

    def histories(self) -> dict[str, pd.DataFrame]:
        """The losses and the accuracy by iteration, on the training batches and on the test set."""
        on_test = pd.DataFrame(self.on_test).T.rename_axis("iteration")
        tables = {}
        for side, history in (("training batches", self.model.history_), ("test copies", on_test)):
            tables[f"{side}: losses"] = history.drop(columns="accuracy")
            tables[f"{side}: accuracy"] = history[["accuracy"]]
        return tables


def reconstructions(model: MaskedAutoencoderClassifier, copies: MaskedCurves, classes: list[str]) -> dict[str, Any]:
    """For ``plots.curves.masked``: of each class, a copy whose masks hide as much of the record as any do."""
    inside = np.arange(model.segments) < (copies.curves.lengths / model.shrink_ // SEGMENT_SAMPLES)[:, None]
    hidden = pd.Series((copies.masks & inside).sum(axis=1))
    picks = hidden.groupby(copies.curves.labels).idxmax().reindex(classes).dropna()
    curves, masks = copies.take(picks.to_numpy(dtype=int))
    return {
        "curves": window(curves.values, model.length, model.shrink_),
        "rebuilt": model.reconstruct(curves, masks),
        "masks": masks,
        "titles": curves.labels,
        "channel": curves.channels[0],
        "interval_s": model.interval_s_ * model.shrink_,
    }


def tsne_map(
    model: MaskedAutoencoderClassifier, copies: MaskedCurves, most: int, steps: int, seed: int
) -> pd.DataFrame:
    """A t-SNE map of up to ``most`` copies: ``x``, ``y``, ``label``, and whether the nearest point is a ``twin``."""
    curves, masks = copies.take(thin(copies.curves.labels, most, np.random.default_rng(seed)))
    visible = window(curves.values, model.length, model.shrink_) * ~masks.repeat(SEGMENT_SAMPLES, axis=1)[:, None]
    tsne = TSNE(max_iter=steps, random_state=seed)
    points = tsne.set_params(perplexity=min(tsne.perplexity, len(curves) - 1)).fit_transform(
        visible.reshape(len(curves), -1)
    )
    nearest = NearestNeighbors(n_neighbors=1).fit(points).kneighbors(return_distance=False)[:, 0]
    originals = curves.meta["original"].to_numpy()
    return pd.DataFrame(points, columns=["x", "y"]).assign(label=curves.labels, twin=originals == originals[nearest])
