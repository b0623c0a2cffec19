"""A plain one-dimensional convolutional network, as most recent papers on point machines use."""

from typing import Any, Self

import numpy as np
import torch
from scipy.special import softmax
from sklearn.base import ClassifierMixin
from torch import nn

from turnout_lib.curves.container import stretch
from turnout_lib.methods.base import CurveEstimator, encode_labels, generator
from turnout_lib.methods.networks import seeded

#: Longer curves are averaged down to so many samples.
MOST_SAMPLES = 400
#: Each block's filters, and their width. A block halves the length.
FILTERS, KERNEL = (16, 32, 32), 7
#: The last block is averaged over so many stretches, not over the whole curve, since it matters where a hump is.
STRETCHES = 8
#: Curves are predicted so many at a time, which bounds the memory.
_CHUNK = 256


class CNNClassifier(ClassifierMixin, CurveEstimator):
    """Three blocks of convolution, batch normalisation and pooling, and a linear layer. Batches hold the classes equally.

    Parameters
    ----------
    centred : bool
        Whether the mean training curve is taken off first, so that the network sees only how a curve differs.
    iterations, batch_size : int
    learning_rate : float
        The peak of a one-cycle schedule.
    random_state : int, RandomState or None
    """

    def __init__(
        self,
        centred: bool = True,
        iterations: int = 400,
        batch_size: int = 32,
        learning_rate: float = 0.01,
        random_state: Any = None,
    ) -> None:
        self.centred = centred
        self.iterations = iterations
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Train the network."""
        rng = generator(self.random_state)
        windows = self._window(X, None, reset=True)
        codes = encode_labels(self, windows, y)
        self.centre_ = windows.mean(axis=0 if self.centred else (0, 2), keepdims=True)
        spread = (windows - self.centre_).std(axis=(0, 2), keepdims=True)
        self.spread_ = np.where(spread > 0, spread, 1)
        inputs = self._inputs(windows)
        self.network_, _ = seeded(lambda: _network(windows.shape[1], len(self.classes_)), rng)
        optimiser = torch.optim.AdamW(self.network_.parameters(), fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, self.learning_rate, self.iterations)
        chances = 1 / np.bincount(codes)[codes]
        for rows in rng.choice(len(codes), (self.iterations, self.batch_size), p=chances / chances.sum()):
            optimiser.zero_grad()
            nn.functional.cross_entropy(self.network_(inputs[rows]), torch.as_tensor(codes[rows]).long()).backward()
            optimiser.step()
            schedule.step()
        self.network_.eval()
        return self

    @torch.no_grad()
    def predict_proba(self, X: Any) -> np.ndarray:
        """The softmax of the network's outputs."""
        chunks = self._inputs(self._window(X, None)).split(_CHUNK)
        return softmax(torch.cat([self.network_(chunk) for chunk in chunks]).double().numpy(), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        """The likeliest class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _inputs(self, windows: np.ndarray) -> torch.Tensor:
        scaled = ((windows - self.centre_) / self.spread_).reshape(-1, self.window_)
        short = stretch(scaled, min(self.window_, MOST_SAMPLES))
        return torch.as_tensor(short.reshape(*windows.shape[:2], -1), dtype=torch.float32)


def _network(channels: int, classes: int) -> nn.Module:
    layers: list[nn.Module] = []
    for before, after in zip((channels, *FILTERS), FILTERS, strict=False):
        convolution = nn.Conv1d(before, after, KERNEL, padding=KERNEL // 2)
        layers += [convolution, nn.BatchNorm1d(after), nn.ReLU(), nn.AvgPool1d(2, ceil_mode=True)]
    last = nn.Linear(FILTERS[-1] * STRETCHES, classes)
    return nn.Sequential(*layers, nn.AdaptiveAvgPool1d(STRETCHES), nn.Flatten(), last)
