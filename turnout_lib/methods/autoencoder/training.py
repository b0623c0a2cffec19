"""Training on masked, noisy copies of curves: the part that the autoencoder and its rival share."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import torch
from sklearn.base import ClassifierMixin
from torch import Tensor, nn
from torch.nn import functional

from turnout_lib.curves.container import Curves
from turnout_lib.curves.window import window
from turnout_lib.methods.autoencoder.masking import Copies, Span, expand
from turnout_lib.methods.base import CurveEstimator, encode_labels, generator, normal_class
from turnout_lib.methods.networks import choose_device, seeded
from turnout_lib.methods.storing import Codec

#: Every channel is scaled to run at about a ZYJ7's 2 A, so that the paper's noise means the same in watts.
RUNNING_LEVEL = 2.0
#: The position target of a fault whose position nobody gave.
UNPLACED = -1
#: Curves that pass through the network at once in prediction: few enough to stay in the processor's cache.
_CHUNK = 256


class Batch(NamedTuple):
    """What the network sees, and what it should answer. Curves have the shape (batch, segments, samples of a segment)."""

    seen: Tensor
    whole: Tensor
    #: Whether each segment is hidden, of shape (batch, segments, 1).
    hidden: Tensor
    codes: Tensor
    #: 1 where a segment holds the fault, 0 where it doesn't, or ``UNPLACED``; of shape (batch, segments).
    places: Tensor

    def to(self, device: torch.device) -> "Batch":
        """The same batch on ``device``."""
        return Batch(*(part.to(device) for part in self))


class MaskedTraining(ClassifierMixin, CurveEstimator):
    """A network trained by Adam on batches of masked copies. Subclasses give the network and its losses."""

    length: int
    segments: int
    masking: bool
    fault_masks: Span
    normal_masks: Span
    noise: float
    batch_size: int
    iterations: int
    learning_rate: float
    weight_decay: float
    device: str
    random_state: Any

    def _network(self, size: int) -> nn.Module:
        raise NotImplementedError

    def _losses(self, batch: Batch) -> tuple[dict[str, Tensor], Tensor]:
        """The named losses of a batch, and its class scores."""
        scores = self.network_(batch.seen)
        return {"class": functional.cross_entropy(scores, batch.codes)}, scores

    def _finish(self, X: Any, codes: np.ndarray) -> None:
        """Learn whatever else needs the trained network."""

    def fit(
        self,
        X: Any,
        y: Any,
        positions: Any = None,
        masks: np.ndarray | None = None,
        callback: Callable[[int], None] | None = None,
    ) -> Self:
        """Train the network on masked, noisy copies of the curves.

        Parameters
        ----------
        X : Curves, list of arrays, or array of shape (n_curves, n_channels, n_samples) or (n_curves, n_samples)
            The training curves.
        y : array of shape (n_curves,)
            Their classes. The healthy class is ``"normal"``, or else the commonest.
        positions : array of shape (n_curves, 2), optional
            Where each fault begins and ends, in seconds; NaN where that isn't known. ``Curves`` bring their own.
        masks : bool array of shape (n_curves, segments), optional
            The segments that each curve hides. With it, ``X`` is taken to hold the copies, and no others are made.
        callback : callable, optional
            Called with the number of each finished iteration. The model can predict at that point.

        Returns
        -------
        self : object
            The fitted model.
        """
        if self.length % self.segments or self.segments < 2:
            raise ValueError("length must be a multiple of segments, and segments at least 2.")
        rng = generator(self.random_state)
        array = self._window(X, self.length, reset=True, pad=True)
        codes = encode_labels(self, array, y)
        self.normal_ = normal_class(self.classes_, codes)
        levels = [np.median(size[size > 0]) if size.any() else 1 for size in np.abs(array).transpose(1, 0, 2)]
        self.scale_ = RUNNING_LEVEL / np.array(levels)[:, None]
        whole = self._tokens(array)
        places = self._fault_segments(X, positions, codes)
        self.locates_ = bool((places > 0).any())
        if masks is None:
            filled = int(np.median((whole != 0).any(dim=2).sum(dim=1)))
            copies = expand(codes != self.normal_, self.segments, filled, rng, self.fault_masks, self.normal_masks)
        else:
            copies = Copies(np.arange(len(codes)), masks)
        hidden = torch.tensor(copies.masks & self.masking)[..., None]

        device = choose_device(self.device)
        network, source = seeded(lambda: self._network(whole.shape[2]), rng)
        self.network_ = network.to(device)
        optimiser = torch.optim.Adam(
            self.network_.parameters(), self.learning_rate, weight_decay=self.weight_decay, fused=True
        )
        history = []
        for iteration in range(1, self.iterations + 1):
            drawn = rng.integers(len(copies.rows), size=self.batch_size)
            rows = copies.rows[drawn]
            target = whole[rows]
            noise = torch.empty_like(target).normal_(generator=source).mul_(self.noise)
            seen = noise.addcmul_(target, ~hidden[drawn])
            batch = Batch(seen, target, hidden[drawn], torch.from_numpy(codes[rows]), places[rows]).to(device)
            losses, scores = self._losses(batch)
            optimiser.zero_grad()
            torch.stack(list(losses.values())).sum().backward()
            optimiser.step()
            history.append(_summary(losses, scores, batch.codes))
            if callback:
                callback(iteration)
        self.network_.cpu()
        self.history_ = pd.DataFrame(history, pd.RangeIndex(1, len(history) + 1, name="iteration"))
        self._finish(X, codes)
        return self

    def predict_proba(self, X: Any, masks: np.ndarray | None = None) -> np.ndarray:
        """The probability of each class.

        Parameters
        ----------
        X : Curves, list of arrays, or array
            Curves with the channels of the training curves.
        masks : bool array of shape (n_curves, segments), optional
            Segments to hide first.

        Returns
        -------
        ndarray of shape (n_curves, n_classes)
            In the order of ``classes_``.
        """
        return self._run(lambda x: self.network_(x).softmax(dim=1), X, masks)

    def predict(self, X: Any, masks: np.ndarray | None = None) -> np.ndarray:
        """The likeliest of the classes seen in training.

        Parameters
        ----------
        X : Curves, list of arrays, or array
            Curves with the channels of the training curves.
        masks : bool array of shape (n_curves, segments), optional
            Segments to hide first.

        Returns
        -------
        ndarray of shape (n_curves,)
            A class for each curve.
        """
        best = self.predict_proba(X, masks).argmax(axis=1)
        return self.classes_[best]

    def evaluate(self, X: Any, y: Any, masks: np.ndarray | None = None) -> dict[str, float]:
        """The losses and accuracy on other curves, without noise.

        Parameters
        ----------
        X : Curves, list of arrays, or array
            Curves with the channels of the training curves.
        y : array of shape (n_curves,)
            Their classes, all of which were seen in training.
        masks : bool array of shape (n_curves, segments), optional
            Segments to hide first.

        Returns
        -------
        dict
            A number for each column of ``history_``.
        """
        codes = np.searchsorted(self.classes_, y)
        whole = self._tokens(self._window(X, None))
        hidden = torch.tensor(np.zeros(whole.shape[:2], dtype=bool) if masks is None else masks)[..., None]
        batch = Batch(whole * ~hidden, whole, hidden, torch.from_numpy(codes), self._fault_segments(X, None, codes))
        batch = batch.to(self._network_device)
        with torch.no_grad():
            return _summary(*self._losses(batch), batch.codes)

    def _run(self, function: Callable[[Tensor], Tensor], X: Any, masks: np.ndarray | None = None) -> np.ndarray:
        """``function`` of the curves' tokens. They are padded a chunk at a time, since padding is most of their size."""
        values = self._curves(X).values
        if masks is not None and len(masks) != len(values):
            raise ValueError(f"There are {len(masks)} masks for {len(values)} curves.")
        results = []
        with torch.inference_mode():
            for start in range(0, len(values), _CHUNK):
                rows = slice(start, start + _CHUNK)
                tokens = self._tokens(window(values[rows], self.window_, self.shrink_))
                if masks is not None:
                    tokens = tokens * torch.tensor(~masks[rows])[..., None]
                results.append(function(tokens.to(self._network_device)).cpu().numpy())
        return np.concatenate(results)

    def _tokens(self, array: np.ndarray) -> Tensor:
        """Scaled curves, of shape (curves, segments, channels x samples of a segment)."""
        scaled = torch.from_numpy(array).float() * torch.tensor(self.scale_).float()
        return scaled.unflatten(2, (self.segments, -1)).transpose(1, 2).flatten(2)

    @property
    def _network_device(self) -> torch.device:
        return next(self.network_.parameters()).device

    @property
    def _segment_s(self) -> float:
        return self.length // self.segments * self.interval_s_ * self.shrink_

    def _fault_segments(self, X: Any, positions: Any, codes: np.ndarray) -> Tensor:
        """The position head's targets, as in ``Batch.places``."""
        if positions is None:
            positions = X.meta[["from_s", "to_s"]] if isinstance(X, Curves) else np.full((len(codes), 2), np.nan)
        first, last = (np.asarray(positions, dtype=float) / self._segment_s).T[..., None]
        segment = np.arange(self.segments)
        inside = (segment + 1 > np.minimum(first, self.segments - 1)) & (segment < last)
        places = np.where(np.isnan(first + last), UNPLACED, inside) * (codes != self.normal_)[:, None]
        return torch.tensor(places, dtype=torch.float32)


def _network_with(model: MaskedTraining, weights: dict[str, np.ndarray]) -> nn.Module:
    network = model._network(len(model.channels_) * model.length // model.segments)
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network


#: What a model file keeps of a fitted model, and of its network.
STORED = ("normal_", "scale_", "locates_")
WEIGHTS = Codec(lambda network: {name: tensor.numpy() for name, tensor in network.state_dict().items()}, _network_with)


def _summary(losses: dict[str, Tensor], scores: Tensor, codes: Tensor) -> dict[str, float]:
    values = {name: loss.item() for name, loss in losses.items()}
    return values | {"total": sum(values.values()), "accuracy": (scores.argmax(dim=1) == codes).float().mean().item()}
