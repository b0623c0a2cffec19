"""A deep belief network for features, and an extreme learning machine to classify them."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from turnout_lib.methods.base import LargestOutputMixin, generator
from turnout_lib.methods.dbn.elm import ELMClassifier
from turnout_lib.methods.dbn.stack import Layers, StackTrainer, propagate
from turnout_lib.methods.networks import choose_device
from turnout_lib.methods.storing import storable
from turnout_lib.methods.swarm import particle_swarm
from turnout_lib.methods.tuning import ValidatedClassifier

PAPER_ELM_UNITS = 13


@storable("DBN-ELM", "scaler_", "widths_", "search_", "layers_", "elm_")
class DBNELMClassifier(LargestOutputMixin, TransformerMixin, ValidatedClassifier):
    """Three stacked RBMs, tuned by back-propagation, whose top layer feeds an ELM. A swarm picks the widths.

    Parameters
    ----------
    length : int
        Samples of each channel.
    widths : sequence of int, optional
        Fixed widths, in place of the search.
    max_width : int
        The swarm searches 1 to ``max_width`` for each layer.
    elm_units : int or sequence of int
        From a sequence, the first size with the best validation accuracy is taken.
    particles, generations : int
    pretrain_steps, tune_steps : int
        Batches of contrastive divergence for each layer (0 switches pre-training off), and of back-propagation.
    learning_rate : float
    blind : bool
        Search at random, as a control.
    device : str
    random_state : int, RandomState or None

    Attributes
    ----------
    widths_ : ndarray
    search_ : Search or None
    layers_ : list of (weight, bias)
    elm_ : ELMClassifier
    """

    def __init__(
        self,
        length: int = 162,
        widths: Sequence[int] | None = None,
        max_width: int = 15,
        elm_units: int | Sequence[int] = PAPER_ELM_UNITS,
        particles: int = 10,
        generations: int = 10,
        pretrain_steps: int = 100,
        tune_steps: int = 400,
        learning_rate: float = 0.01,
        blind: bool = False,
        device: str = "auto",
        random_state: Any = None,
    ) -> None:
        self.length = length
        self.widths = widths
        self.max_width = max_width
        self.elm_units = elm_units
        self.particles = particles
        self.generations = generations
        self.pretrain_steps = pretrain_steps
        self.tune_steps = tune_steps
        self.learning_rate = learning_rate
        self.blind = blind
        self.device = device
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None, validation: tuple[Any, Any] | None = None) -> Self:
        """Choose the sizes on held-out ``groups`` (by default, turnouts) or on ``validation=(X, y)``; the ELM learns from all."""
        rng = generator(self.random_state)
        seed = int(rng.integers(2**31))
        whole, inner, outer = self._prepare(X, y, groups, validation, rng)
        widest = max(self.max_width, *(self.widths if self.widths is not None else [1]))
        trainer = StackTrainer(
            widest, self.pretrain_steps, self.tune_steps, self.learning_rate, seed, choose_device(self.device)
        )
        sizes = np.atleast_1d(self.elm_units).tolist()
        stacks: dict[tuple[int, ...], Layers] = {}

        def error(layers: Layers, units: int) -> float:
            elm = ELMClassifier(units, seed).fit(propagate(inner.X, layers), inner.codes)
            return float(np.mean(elm.predict(propagate(outer.X, layers)) != outer.codes))

        def errors(widths: np.ndarray) -> list[float]:
            trained = trainer.train(inner.X, inner.codes, widths.astype(int))
            stacks.update(zip(map(tuple, widths.astype(int).tolist()), trained, strict=True))
            return [error(layers, sizes[0] if len(sizes) == 1 else PAPER_ELM_UNITS) for layers in trained]

        self.search_ = None
        if self.widths is None and len(set(inner.codes)) > 1:
            self.search_ = particle_swarm(
                errors,
                [(1, self.max_width)] * 3,
                rng,
                particles=self.particles,
                generations=self.generations,
                step=1,
                blind=self.blind,
            )
        self.widths_ = np.array(self.search_.best if self.search_ else self.widths or [self.max_width] * 3, dtype=int)
        key = tuple(self.widths_.tolist())
        if key not in stacks:
            rows = inner if len(sizes) > 1 else whole
            stacks[key] = trainer.train(rows.X, rows.codes, self.widths_[None])[0]
        # The very network that was judged is kept: a narrow stack trained afresh may come out far worse.
        self.layers_ = stacks[key]
        units = min(sizes, key=lambda size: error(self.layers_, size)) if len(sizes) > 1 else sizes[0]
        self.elm_ = ELMClassifier(units, seed).fit(propagate(whole.X, self.layers_), whole.codes)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """The network's features, of shape (curves, last width)."""
        return propagate(self._scaled(X), self.layers_)

    def _outputs(self, X: Any) -> np.ndarray:
        features = propagate(self._scaled(X), self.layers_)
        return self.elm_._outputs(features)
