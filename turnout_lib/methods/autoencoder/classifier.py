"""The masked autoencoder, with its class head, position head and rule for unknown faults."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional

from turnout_lib.curves.container import UNKNOWN
from turnout_lib.methods.autoencoder.modules import Autoencoder
from turnout_lib.methods.autoencoder.training import STORED, WEIGHTS, MaskedTraining
from turnout_lib.methods.storing import storable


@storable("masked autoencoder", *STORED, "error_limits_", network_=WEIGHTS)
class MaskedAutoencoderClassifier(MaskedTraining):
    """Few-shot fault classifier that also learns to rebuild hidden parts of a curve and to place the fault.

    The loss is the sum of reconstruction (of the whole curve), class and position losses, and a weight penalty.

    Parameters
    ----------
    length, segments, width : int
        Curves are padded to ``length`` samples and cut into ``segments``, each projected to ``width`` numbers.
    masking, position_code, decoder : bool
        Switch a part off to measure what it adds.
    noise : float
        Standard deviation of the noise on training input, on a scale where the running level is 2.
    batch_size, iterations : int
        An iteration is one batch.
    learning_rate, weight_decay : float
    reject_quantile : float
        A curve is unknown if it is rebuilt worse than this share of the training curves of its predicted class, or if no
        class reaches a probability of one half.
    device : str
        Where to train. The fitted network is kept on the CPU.
    random_state : int, RandomState or None

    Attributes
    ----------
    classes_ : ndarray
    history_ : DataFrame
        Each iteration's losses and accuracy.
    locates_ : bool
        Whether the position head was trained. It is off when no fault's position is given.
    """

    network_: Autoencoder

    def __init__(
        self,
        length: int = 500,
        segments: int = 50,
        width: int = 6,
        masking: bool = True,
        position_code: bool = True,
        decoder: bool = True,
        noise: float = 0.1,
        batch_size: int = 256,
        iterations: int = 300,
        learning_rate: float = 0.003,
        weight_decay: float = 1e-5,
        reject_quantile: float = 0.99,
        device: str = "auto",
        random_state: Any = None,
    ) -> None:
        self.length = length
        self.segments = segments
        self.width = width
        self.masking = masking
        self.position_code = position_code
        self.decoder = decoder
        self.noise = noise
        self.batch_size = batch_size
        self.iterations = iterations
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.reject_quantile = reject_quantile
        self.device = device
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any,
        positions: Any = None,
        masks: np.ndarray | None = None,
        callback: Callable[[int], None] | None = None,
    ) -> Self:
        """Train, then learn how well each class is rebuilt.

        ``positions`` gives each fault's start and end in seconds; ``Curves`` bring their own. ``masks`` fixes the
        segments that each curve hides. ``callback`` is called with the number of each finished iteration.
        """
        super().fit(X, y, positions, masks, callback)
        labels, errors = np.asarray(y).ravel(), self._run(self._error, X)
        self.error_limits_ = np.array([np.quantile(errors[labels == c], self.reject_quantile) for c in self.classes_])
        return self

    def novelty(self, X: Any) -> np.ndarray:
        """How unfamiliar each curve is. Above 1 it is an unknown fault."""
        probabilities = self.predict_proba(X)
        doubt = 2 * (1 - probabilities.max(axis=1))
        if not self.decoder:
            return doubt
        return np.maximum(doubt, self._run(self._error, X) / self.error_limits_[probabilities.argmax(axis=1)])

    def locate(self, X: Any) -> np.ndarray:
        """The probability that each segment holds the fault, of shape (curves, segments)."""
        found = self._run(lambda x: self.network_.locate(self.network_.shared(self.network_.encode(x))).sigmoid(), X)
        if not self.locates_:
            raise ValueError("The position head is off, because no fault positions were given to fit.")
        return found

    def diagnose(self, X: Any) -> pd.DataFrame:
        """``diagnosis`` (a class or ``unknown``), ``confidence``, and the fault's ``from_s`` and ``to_s``, if any."""
        probabilities = self.predict_proba(X)
        best = probabilities.argmax(axis=1)
        inside = self.locate(X) > 0.5 if self.locates_ else np.zeros((len(best), 1), dtype=bool)
        seconds = np.where(inside.any(axis=1) & (best != self.normal_), self._segment_s, np.nan)
        return pd.DataFrame(
            {
                "diagnosis": np.where(self.novelty(X) > 1, UNKNOWN, self.classes_[best].astype(object)),
                "confidence": probabilities.max(axis=1),
                "from_s": inside.argmax(axis=1) * seconds,
                "to_s": (inside.shape[1] - inside[:, ::-1].argmax(axis=1)) * seconds,
            }
        )

    def reconstruct(self, X: Any, masks: np.ndarray | None = None) -> np.ndarray:
        """The decoder's curves in the input's units, of shape (curves, channels, length)."""
        tokens = self._run(lambda x: self.network_.decode(self.network_.encode(x)), X, masks)
        split = tokens.reshape(len(tokens), self.segments, len(self.channels_), -1)
        return split.transpose(0, 2, 1, 3).reshape(len(tokens), len(self.channels_), -1) / self.scale_

    def _error(self, x: Tensor) -> Tensor:
        return (self.network_.decode(self.network_.encode(x)) - x).square().mean(dim=(1, 2))

    def _network(self, size: int) -> nn.Module:
        return Autoencoder(self.segments, size, self.width, len(self.classes_), self.position_code)

    def _losses(self, seen: Tensor, whole: Tensor, codes: Tensor, where: Tensor) -> tuple[dict[str, Tensor], Tensor]:
        latent = self.network_.encode(seen)
        shared = self.network_.shared(latent)
        scores = self.network_.classify(shared)
        losses = {"class": functional.cross_entropy(scores, codes)}
        if self.decoder:
            losses["reconstruction"] = functional.mse_loss(self.network_.decode(latent), whole)
        if self.locates_:
            known = torch.as_tensor(where >= 0, dtype=where.dtype)
            losses["position"] = functional.binary_cross_entropy_with_logits(
                self.network_.locate(shared), where * known, known
            )
        return losses, scores
