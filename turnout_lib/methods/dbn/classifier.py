"""A deep belief network for features, and an extreme learning machine to classify them."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.preprocessing import MinMaxScaler

from turnout_lib.methods.base import LargestOutputMixin, generator
from turnout_lib.methods.dbn.elm import ELMClassifier
from turnout_lib.methods.dbn.stack import Layers, StackTrainer, propagate
from turnout_lib.methods.networks import choose_device
from turnout_lib.methods.storing import storable
from turnout_lib.methods.swarm import particle_swarm
from turnout_lib.methods.tuning import ValidatedClassifier

#: The paper's network has three RBMs, and its ELM has 13 hidden units.
DEPTH, PAPER_ELM_UNITS = 3, 13


@storable("DBN-ELM", "scaler_", "widths_", "search_", "layers_", "elm_")
class DBNELMClassifier(LargestOutputMixin, TransformerMixin, ValidatedClassifier):
    """Three stacked RBMs, tuned by back-propagation, whose top layer feeds an ELM. A swarm picks the widths.

    This is the method of Si, Zhang, Chen and Wei. An RBM is a restricted Boltzmann machine, and an ELM an extreme
    learning machine.

    Parameters
    ----------
    length : int, default=162
        Curves are padded with zeros, or squeezed, to this many samples.
    widths : sequence of int, optional
        The width of each layer, in place of the search.
    max_width : int, default=15
        The swarm searches 1 to ``max_width`` for each layer.
    elm_units : int or sequence of int, default=13
        Hidden units of the ELM. From a sequence, the first size with the best validation accuracy is taken.
    particles : int, default=10
        The size of the swarm.
    generations : int, default=10
        How many times the swarm moves.
    pretrain_steps : int, default=100
        Batches of contrastive divergence for each layer; 0 switches pre-training off.
    tune_steps : int, default=400
        Batches of back-propagation.
    learning_rate : float, default=0.01
        Adam's step size in back-propagation.
    blind : bool, default=False
        Search at random, as a control for the swarm.
    device : str, default="auto"
        Where to train: ``"auto"`` is a CUDA GPU if there is one.
    random_state : int, RandomState or None, default=None
        Seeds the validation split, the swarm, the weights and the batches.
    scaling : {"each sample", "all samples"}, default="each sample"
        Whether min-max scaling has a range for each place in the curve, or one for all. The paper doesn't say.
    refit : bool, default=False
        Go on tuning the network that won the search, now on all the training curves. Otherwise it never learns from the
        validation curves.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes seen in training.
    widths_ : ndarray of shape (3,)
        The width of each layer.
    search_ : Search or None
        The course of the swarm's search, if there was one.
    layers_ : list of (ndarray, ndarray)
        Each layer's weights and biases.
    elm_ : ELMClassifier
        The classifier on the top layer.

    Examples
    --------
    >>> from turnout_lib import DBNELMClassifier
    >>> from turnout_lib.simulate.fleet import simulate_fleet
    >>> counts = {"normal": 20, "early stop": 10}
    >>> train = simulate_fleet("S700K", counts, seed=0)
    >>> test = simulate_fleet("S700K", counts, seed=1)
    >>> model = DBNELMClassifier(widths=[15, 15, 14], random_state=0).fit(train, train.labels)
    >>> model.transform(test).shape
    (30, 14)
    >>> model.score(test, test.labels)
    1.0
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
        scaling: Literal["each sample", "all samples"] = "each sample",
        refit: bool = False,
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
        self.scaling = scaling
        self.refit = refit

    def fit(self, X: Any, y: Any, groups: Any = None, validation: tuple[Any, Any] | None = None) -> Self:
        """Choose the sizes on validation curves, train the network, and fit the ELM to all the training curves.

        Parameters
        ----------
        X : Curves, list of arrays, or array of shape (n_curves, n_channels, n_samples) or (n_curves, n_samples)
            The training curves.
        y : array of shape (n_curves,)
            Their classes.
        groups : array of shape (n_curves,), optional
            A quarter of these groups is held out for validation. By default they are the turnouts of ``Curves``.
        validation : (curves, classes), optional
            Choose the sizes on these instead. The scaling sees them too, as it does in the paper.

        Returns
        -------
        self : object
            The fitted model.
        """
        if self.scaling not in ("each sample", "all samples"):
            raise ValueError(f"scaling is 'each sample' or 'all samples'; got {self.scaling!r}.")
        rng = generator(self.random_state)
        seed = int(rng.integers(2**31))
        whole, fitting, judging = self._prepare(X, y, groups, validation, rng)
        widest = max(self.max_width, *(self.widths if self.widths is not None else [1]))
        trainer = StackTrainer(
            widest, self.pretrain_steps, self.tune_steps, self.learning_rate, seed, choose_device(self.device)
        )
        sizes = np.atleast_1d(self.elm_units).tolist()
        stacks: dict[tuple[int, ...], Layers] = {}

        def validation_error(layers: Layers, units: int) -> float:
            elm = ELMClassifier(units, seed).fit(propagate(fitting.X, layers), fitting.codes)
            return float(np.mean(elm.predict(propagate(judging.X, layers)) != judging.codes))

        def errors_of_widths(candidates: np.ndarray) -> list[float]:
            widths = candidates.astype(int)
            trained = trainer.train(fitting.X, fitting.codes, widths)
            stacks.update(zip(map(tuple, widths.tolist()), trained, strict=True))
            return [validation_error(layers, sizes[0] if len(sizes) == 1 else PAPER_ELM_UNITS) for layers in trained]

        self.search_ = None
        if self.widths is None and len(set(fitting.codes)) > 1:
            self.search_ = particle_swarm(
                errors_of_widths,
                [(1, self.max_width)] * DEPTH,
                rng,
                particles=self.particles,
                generations=self.generations,
                step=1,
                blind=self.blind,
            )
        self.widths_ = np.array(self.search_.best if self.search_ else self.widths or [self.max_width] * DEPTH, int)

        judged = stacks.get(tuple(self.widths_.tolist()))
        units = sizes[0]
        if len(sizes) > 1:
            candidate = judged = judged or trainer.train(fitting.X, fitting.codes, self.widths_[None])[0]
            units = min(sizes, key=lambda size: validation_error(candidate, size))
        if judged is None:
            judged = trainer.train(whole.X, whole.codes, self.widths_[None])[0]
        elif self.refit and fitting is not whole:
            # Not afresh: a narrow stack trained from its first weights may come out far worse than the one that won.
            judged = trainer.tune_further(judged, whole.X, whole.codes)
        self.layers_ = judged
        self.elm_ = ELMClassifier(units, seed).fit(propagate(whole.X, self.layers_), whole.codes)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """The features that the network has learned: its top layer's activations.

        Parameters
        ----------
        X : Curves, list of arrays, or array
            Curves with the channels of the training curves.

        Returns
        -------
        ndarray of shape (n_curves, widths_[-1])
            Numbers between 0 and 1.
        """
        return propagate(self._scaled(X), self.layers_)

    def _outputs(self, X: Any) -> np.ndarray:
        features = propagate(self._scaled(X), self.layers_)
        return self.elm_._outputs(features)

    def _fit_scaler(self, table: np.ndarray) -> MinMaxScaler:
        if self.scaling == "all samples":
            table = np.repeat([[table.min()], [table.max()]], table.shape[1], axis=1)
        return super()._fit_scaler(table)
