"""Training on masked, noisy copies of curves: the part that the autoencoder and its rival share."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from sklearn.base import ClassifierMixin
from torch import Tensor, nn
from torch.nn import functional

from turnout_lib.curves.container import Curves
from turnout_lib.methods.autoencoder.masking import expand, patterns
from turnout_lib.methods.base import CurveEstimator, encode_labels, generator, normal_class
from turnout_lib.methods.networks import choose_device, seeded
from turnout_lib.methods.storing import Codec

#: Every channel is scaled to run at about a ZYJ7's 2 A, so that the paper's noise means the same in watts.
RUNNING_LEVEL = 2.0
_CHUNK = 256


class MaskedTraining(ClassifierMixin, CurveEstimator):
    """A network trained by Adam on batches of masked copies. Subclasses give the network and its losses."""

    length: int
    segments: int
    masking: bool
    noise: float
    batch_size: int
    iterations: int
    learning_rate: float
    weight_decay: float
    device: str
    random_state: Any

    def _network(self, size: int) -> nn.Module:
        raise NotImplementedError

    def _losses(self, seen: Tensor, whole: Tensor, codes: Tensor, where: Tensor) -> tuple[dict[str, Tensor], Tensor]:
        """The named losses of a batch, and its class scores."""
        scores = self.network_(seen)
        return {"class": functional.cross_entropy(scores, codes)}, scores

    def fit(
        self,
        X: Any,
        y: Any,
        positions: Any = None,
        masks: np.ndarray | None = None,
        callback: Callable[[int], None] | None = None,
    ) -> Self:
        """Train.

        Parameters
        ----------
        X : curves
        y : array of shape (curves,)
        positions : array of shape (curves, 2), optional
            Where each fault begins and ends, in seconds; NaN where that isn't known. ``Curves`` bring their own.
        masks : bool array of shape (curves, segments), optional
            Train on exactly these copies, and make no others.
        callback : callable, optional
            Called with the number of each finished iteration. The model can predict at that point.
        """
        if self.length % self.segments or self.segments < 2:
            raise ValueError("length must be a multiple of segments, and segments at least 2.")
        array, rng = self._window(X, self.length, reset=True, pad=True), generator(self.random_state)
        codes = encode_labels(self, array, y)
        self.normal_ = normal_class(self.classes_, codes)
        levels = [np.median(size[size > 0]) if size.any() else 1 for size in np.abs(array).transpose(1, 0, 2)]
        self.scale_ = RUNNING_LEVEL / np.array(levels)[:, None]
        whole, where = self._tokens(array), self._fault_segments(X, positions, codes)
        self.locates_ = bool((where > 0).any())
        if masks is None:
            masks = patterns(self.segments, int(np.median((whole != 0).any(dim=2).sum(dim=1))))
            rows, copies = expand(codes != self.normal_, masks, rng)
        else:
            rows = copies = np.arange(len(codes))
        shown, device = torch.tensor(~masks | (not self.masking))[..., None], choose_device(self.device)
        history = []
        network, source = seeded(lambda: self._network(whole.shape[2]), rng)
        self.network_ = network.to(device)
        optimiser = torch.optim.Adam(
            self.network_.parameters(), self.learning_rate, weight_decay=self.weight_decay, fused=True
        )
        for iteration in range(1, self.iterations + 1):
            drawn = rng.integers(len(rows), size=self.batch_size)
            batch = torch.from_numpy(rows[drawn])
            target, truth = whole[batch], torch.from_numpy(codes)[batch].to(device)
            seen = (
                torch.empty_like(target)
                .normal_(generator=source)
                .mul_(self.noise)
                .addcmul_(target, shown[copies[drawn]])
            )
            losses, scores = self._losses(seen.to(device), target.to(device), truth, where[batch].to(device))
            optimiser.zero_grad()
            torch.stack(list(losses.values())).sum().backward()
            optimiser.step()
            history.append(_summary(losses, scores, truth))
            if callback:
                callback(iteration)
        self.network_.cpu()
        self.history_ = pd.DataFrame(history, pd.RangeIndex(1, len(history) + 1, name="iteration"))
        return self

    def predict_proba(self, X: Any, masks: np.ndarray | None = None) -> np.ndarray:
        """Class probabilities, of shape (curves, classes). ``masks`` hides segments first."""
        return self._run(lambda x: self.network_(x).softmax(dim=1), X, masks)

    def predict(self, X: Any, masks: np.ndarray | None = None) -> np.ndarray:
        """The likeliest of the classes seen in training."""
        best = self.predict_proba(X, masks).argmax(axis=1)
        return self.classes_[best]

    def evaluate(self, X: Any, y: Any, masks: np.ndarray | None = None) -> dict[str, float]:
        """The losses and accuracy on other curves, as in ``history_``."""
        codes, device = np.searchsorted(self.classes_, y), next(self.network_.parameters()).device
        whole, where = self._tokens(self._window(X, None)), self._fault_segments(X, None, codes)
        truth = torch.from_numpy(codes).to(device)
        with torch.no_grad():
            return _summary(
                *self._losses(_hide(whole, masks).to(device), whole.to(device), truth, where.to(device)), truth
            )

    def _run(self, function: Callable[[Tensor], Tensor], X: Any, masks: np.ndarray | None = None) -> np.ndarray:
        tokens = _hide(self._tokens(self._window(X, None)), masks)
        device = next(self.network_.parameters()).device
        with torch.no_grad():
            return torch.cat([function(chunk.to(device)).cpu() for chunk in tokens.split(_CHUNK)]).numpy()

    def _tokens(self, array: np.ndarray) -> Tensor:
        scaled = torch.from_numpy(array).float() * torch.tensor(self.scale_).float()
        return scaled.unflatten(2, (self.segments, -1)).transpose(1, 2).flatten(2)

    @property
    def _segment_s(self) -> float:
        return self.length // self.segments * self.interval_s_ * self.shrink_

    def _fault_segments(self, X: Any, positions: Any, codes: np.ndarray) -> Tensor:
        """1 where a segment holds the fault, 0 where it doesn't, and -1 throughout a fault of unknown position."""
        if positions is None:
            positions = X.meta[["from_s", "to_s"]] if isinstance(X, Curves) else np.full((len(codes), 2), np.nan)
        first, last = (np.asarray(positions, dtype=float) / self._segment_s).T[..., None]
        at = np.arange(self.segments)
        inside = (at + 1 > np.minimum(first, self.segments - 1)) & (at < last)
        where = np.where(np.isnan(first + last), -1, inside) * (codes != self.normal_)[:, None]
        return torch.tensor(where, dtype=torch.float32)


def _network_with(model: MaskedTraining, weights: dict[str, np.ndarray]) -> nn.Module:
    network = model._network(len(model.channels_) * model.length // model.segments)
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network


#: What a model file keeps of a fitted model, and of its network.
STORED = ("normal_", "scale_", "locates_")
WEIGHTS = Codec(lambda network: {name: tensor.numpy() for name, tensor in network.state_dict().items()}, _network_with)


def _hide(tokens: Tensor, masks: np.ndarray | None) -> Tensor:
    return tokens if masks is None else tokens * torch.tensor(~masks)[..., None]


def _summary(losses: dict[str, Tensor], scores: Tensor, truth: Tensor) -> dict[str, float]:
    values = {name: loss.item() for name, loss in losses.items()}
    return values | {"total": sum(values.values()), "accuracy": (scores.argmax(dim=1) == truth).float().mean().item()}
