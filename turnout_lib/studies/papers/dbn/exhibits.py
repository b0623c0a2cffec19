"""What the DBN paper's figures show, taken from a fitted model."""

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.manifold import LocallyLinearEmbedding
from sklearn.preprocessing import minmax_scale

from turnout_lib.curves.container import Curves
from turnout_lib.methods.dbn.classifier import DBNELMClassifier
from turnout_lib.methods.features import CurveWindow
from turnout_lib.studies.papers.dbn.design import ELM_SIZES

#: The paper gives no size of neighbourhood. One smaller than two classes leaves them unconnected, and the map collapses.
_NEIGHBOURS = 60
_DIMENSIONS = (2, 3)


def embeddings(model: DBNELMClassifier, curves: Curves) -> dict[str, np.ndarray]:
    """Locally linear embeddings of the raw samples and of the network's features, in two and in three dimensions."""
    tables = {"raw samples": CurveWindow(model.length).fit_transform(curves), "DBN features": model.transform(curves)}
    found: dict[str, np.ndarray] = {}
    for name, table in tables.items():
        wide_enough = np.pad(table, ((0, 0), (0, max(0, max(_DIMENSIONS) - table.shape[1]))))
        lle = LocallyLinearEmbedding(
            n_neighbors=min(_NEIGHBOURS, len(curves) - 1), n_components=max(_DIMENSIONS), eigen_solver="dense"
        )
        points = minmax_scale(lle.fit_transform(wide_enough))
        found |= {f"{name}, {size}D": points[:, :size] for size in _DIMENSIONS}
    return found


def elm_sweep(model: DBNELMClassifier, train: Curves, test: Curves) -> pd.DataFrame:
    """The test accuracy of an ELM of each size on the network's features."""
    seen = model.transform(train)
    unseen = model.transform(test)
    elms = (clone(model.elm_).set_params(units=size).fit(seen, train.labels) for size in ELM_SIZES)
    accuracy = [elm.score(unseen, test.labels) for elm in elms]
    return pd.DataFrame({"test accuracy": accuracy}, pd.Index(ELM_SIZES, name="hidden units of the ELM"))


def mean_features(model: DBNELMClassifier, curves: Curves) -> pd.DataFrame:
    """The mean of each feature (columns) in each class (rows)."""
    features = pd.DataFrame(model.transform(curves)).rename(columns=lambda place: place + 1)
    return features.groupby(curves.labels).mean().rename_axis(index="class", columns="feature")
