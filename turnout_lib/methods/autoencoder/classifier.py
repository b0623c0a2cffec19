"""The masked autoencoder, with its class head, position head and rule for unknown faults."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from torch import Tensor, nn
from torch.nn import functional

from turnout_lib.curves.container import UNKNOWN
from turnout_lib.methods.autoencoder.masking import Span
from turnout_lib.methods.autoencoder.modules import Autoencoder
from turnout_lib.methods.autoencoder.training import STORED, UNPLACED, WEIGHTS, Batch, MaskedTraining
from turnout_lib.methods.storing import storable

#: A class is named, and a segment is said to hold the fault, only above this probability.
EVEN_ODDS = 0.5


@storable("masked autoencoder", *STORED, "error_limits_", network_=WEIGHTS)
class MaskedAutoencoderClassifier(MaskedTraining):
    """Few-shot fault classifier that also learns to rebuild hidden parts of a curve and to place the fault.

    This is the method of Li, Xu, Gong, Lu, Dong and Shi. Each fault is copied 120 times, with one or two segments hidden.
    The loss is the sum of reconstruction, class and position losses, and a weight penalty.

    Parameters
    ----------
    length : int, default=500
        Curves are padded with zeros, or squeezed, to this many samples.
    segments : int, default=50
        How many equal segments a curve is cut into. It must divide ``length``.
    width : int, default=6
        How many numbers each segment is projected to.
    masking : bool, default=True
        If False, faults are copied as often but nothing is hidden, which is plain oversampling.
    position_code : bool, default=True
        Whether the sinusoidal code of each segment's place is added.
    decoder : bool, default=True
        Whether the reconstruction loss is trained.
    noise : float, default=0.1
        Standard deviation of the noise on training input, on a scale where the running level is 2.
    batch_size : int, default=256
        Copies in a batch.
    iterations : int, default=300
        Batches to train on.
    learning_rate : float, default=0.003
        Adam's step size.
    weight_decay : float, default=1e-5
        Strength of the weight penalty.
    reject_quantile : float, default=0.99
        A curve is unknown if it is rebuilt worse than this share of the training curves of its predicted class, or if no
        class reaches a probability of one half.
    device : str, default="auto"
        Where to train: ``"auto"`` is a CUDA GPU if there is one. The fitted network is kept on the CPU.
    random_state : int, RandomState or None, default=None
        Seeds the first weights, the masks, the batches and the noise.
    fault_masks : {"throw", "anywhere"}, default="throw"
        Whether a fault's masks lie in the segments that a normal throw fills, or in any. The paper can be read either way.
    normal_masks : {"throw", "anywhere"}, default="throw"
        The same for normal curves. The paper's are ``"anywhere"``.
    reconstruction : {"whole", "hidden"}, default="whole"
        Which segments the reconstruction loss covers. The paper can be read either way.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The classes seen in training.
    history_ : DataFrame
        Each iteration's losses and accuracy.
    locates_ : bool
        Whether the position head was trained. It is off when no fault's position is given.
    error_limits_ : ndarray of shape (n_classes,)
        The reconstruction error above which a curve of each predicted class is unknown.

    Examples
    --------
    >>> from turnout_lib import MaskedAutoencoderClassifier
    >>> from turnout_lib.simulate.fleet import simulate_fleet
    >>> counts = {"normal": 20, "phase loss": 5}
    >>> train = simulate_fleet("ZYJ7", counts, seed=0)
    >>> test = simulate_fleet("ZYJ7", counts, seed=1)
    >>> model = MaskedAutoencoderClassifier(iterations=60, batch_size=32, random_state=0)
    >>> model.fit(train, train.labels).score(test, test.labels)
    1.0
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
        fault_masks: Span = "throw",
        normal_masks: Span = "throw",
        reconstruction: Literal["whole", "hidden"] = "whole",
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
        self.fault_masks = fault_masks
        self.normal_masks = normal_masks
        self.reconstruction = reconstruction

    def novelty(self, X: Any) -> np.ndarray:
        """How unfamiliar each curve is, by its class probabilities and its reconstruction error.

        Parameters
        ----------
        X : Curves, list of arrays, or array
            Curves with the channels of the training curves.

        Returns
        -------
        ndarray of shape (n_curves,)
            Above 1, the curve is an unknown fault.
        """
        probabilities = self.predict_proba(X)
        uncertainty = (1 - probabilities.max(axis=1)) / EVEN_ODDS
        if not self.decoder:
            return uncertainty
        return np.maximum(uncertainty, self._run(self._error, X) / self.error_limits_[probabilities.argmax(axis=1)])

    def locate(self, X: Any) -> np.ndarray:
        """Where in each curve the fault lies.

        Parameters
        ----------
        X : Curves, list of arrays, or array
            Curves with the channels of the training curves.

        Returns
        -------
        ndarray of shape (n_curves, segments)
            The probability that each segment holds the fault.
        """
        found = self._run(lambda x: self.network_.locate(self.network_.shared(self.network_.encode(x))).sigmoid(), X)
        if not self.locates_:
            raise ValueError("The position head is off, because no fault positions were given to fit.")
        return found

    def diagnose(self, X: Any) -> pd.DataFrame:
        """Name and place each curve's fault, or call it unknown.

        Parameters
        ----------
        X : Curves, list of arrays, or array
            Curves with the channels of the training curves.

        Returns
        -------
        DataFrame of n_curves rows
            ``diagnosis`` (a class or ``unknown``), ``confidence``, and the fault's ``from_s`` and ``to_s``, if any.
        """
        probabilities = self.predict_proba(X)
        best = probabilities.argmax(axis=1)
        inside = self.locate(X) > EVEN_ODDS if self.locates_ else np.zeros((len(best), 1), dtype=bool)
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
        """The curves as the decoder redraws them.

        Parameters
        ----------
        X : Curves, list of arrays, or array
            Curves with the channels of the training curves.
        masks : bool array of shape (n_curves, segments), optional
            Segments to hide first.

        Returns
        -------
        ndarray of shape (n_curves, n_channels, length)
            In the input's units.
        """
        tokens = self._run(lambda x: self.network_.decode(self.network_.encode(x)), X, masks)
        split = tokens.reshape(len(tokens), self.segments, len(self.channels_), -1)
        return split.transpose(0, 2, 1, 3).reshape(len(tokens), len(self.channels_), -1) / self.scale_

    def _finish(self, X: Any, codes: np.ndarray) -> None:
        errors = self._run(self._error, X)
        by_class = [errors[codes == code] for code in range(len(self.classes_))]
        self.error_limits_ = np.array([np.quantile(own, self.reject_quantile) for own in by_class])

    def _error(self, x: Tensor) -> Tensor:
        return (self.network_.decode(self.network_.encode(x)) - x).square().mean(dim=(1, 2))

    def _network(self, size: int) -> nn.Module:
        if self.reconstruction not in ("whole", "hidden"):
            raise ValueError(f"reconstruction is 'whole' or 'hidden'; got {self.reconstruction!r}.")
        return Autoencoder(self.segments, size, self.width, len(self.classes_), self.position_code)

    def _losses(self, batch: Batch) -> tuple[dict[str, Tensor], Tensor]:
        latent = self.network_.encode(batch.seen)
        shared = self.network_.shared(latent)
        scores = self.network_.classify(shared)
        losses = {"class": functional.cross_entropy(scores, batch.codes)}
        if self.decoder:
            losses["reconstruction"] = self._reconstruction_loss(self.network_.decode(latent), batch)
        if self.locates_:
            placed = (batch.places != UNPLACED).float()
            losses["position"] = functional.binary_cross_entropy_with_logits(
                self.network_.locate(shared), batch.places * placed, placed
            )
        return losses, scores

    def _reconstruction_loss(self, rebuilt: Tensor, batch: Batch) -> Tensor:
        if self.reconstruction == "whole":
            return functional.mse_loss(rebuilt, batch.whole)
        errors = (rebuilt - batch.whole).square().mean(dim=2, keepdim=True)
        return (errors * batch.hidden).sum() / batch.hidden.sum().clamp(min=1)
