"""The autoencoder paper's rival."""

from typing import Any

from torch import nn

from turnout_lib.methods.autoencoder.masking import Span
from turnout_lib.methods.autoencoder.modules import CNNGRU
from turnout_lib.methods.autoencoder.training import STORED, WEIGHTS, MaskedTraining
from turnout_lib.methods.storing import storable


@storable("CNN-GRU", *STORED, network_=WEIGHTS)
class CNNGRUClassifier(MaskedTraining):
    """Convolutions and a GRU of ``width`` units, trained on the same copies and for as long as the autoencoder.

    The other parameters are those of ``MaskedAutoencoderClassifier``.
    """

    def __init__(
        self,
        length: int = 500,
        segments: int = 50,
        width: int = 32,
        masking: bool = True,
        noise: float = 0.1,
        batch_size: int = 256,
        iterations: int = 300,
        learning_rate: float = 0.01,
        weight_decay: float = 1e-5,
        device: str = "auto",
        random_state: Any = None,
        fault_masks: Span = "throw",
        normal_masks: Span = "throw",
    ) -> None:
        self.length = length
        self.segments = segments
        self.width = width
        self.masking = masking
        self.noise = noise
        self.batch_size = batch_size
        self.iterations = iterations
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.device = device
        self.random_state = random_state
        self.fault_masks = fault_masks
        self.normal_masks = normal_masks

    def _network(self, size: int) -> nn.Module:
        return CNNGRU(size, self.width, len(self.classes_))
