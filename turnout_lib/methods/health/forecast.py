"""The paper's three forecasting networks."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from turnout_lib.methods.base import generator
from turnout_lib.methods.health.series import Forecaster
from turnout_lib.methods.networks import choose_device, seeded

#: The paper's rule of thumb, sqrt(inputs + outputs) + 10, for one input and one output.
WIDTH = 11
PATIENCE = 10


class Recurrent(nn.Module):
    """A recurrent layer that reads one value a step, and a linear output on its last state."""

    def __init__(self, cell: nn.RNNBase) -> None:
        super().__init__()
        self.cell, self.out = cell, nn.Linear(cell.hidden_size, 1)

    def forward(self, x: Tensor) -> Tensor:
        return self.out(self.cell(x[..., None])[0][:, -1])


class NetworkForecaster(Forecaster):
    """A small network trained on mean squared error, on standardised values.

    Parameters
    ----------
    window, width : int
        Past values seen, and hidden units.
    learning_rate : float
    epochs, batch_size : int
    tolerance : float
        Training has converged, and stops, when ten epochs lower the loss by less than this share. 0 never stops early.
    device : str
    random_state : int, RandomState or None

    Attributes
    ----------
    losses_ : list of float
        The training loss of each epoch.
    """

    _optimiser: Any = torch.optim.Adam

    def __init__(
        self,
        window: int = 10,
        width: int = WIDTH,
        learning_rate: float = 0.001,
        epochs: int = 100,
        batch_size: int = 32,
        tolerance: float = 0.0,
        device: str = "auto",
        random_state: Any = None,
    ) -> None:
        self.window = window
        self.width = width
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.tolerance = tolerance
        self.device = device
        self.random_state = random_state

    def _network(self) -> nn.Module:
        raise NotImplementedError

    def _learn(self, X: np.ndarray, y: np.ndarray) -> None:
        self.mean_, self.spread_, device = y.mean(), y.std() or 1.0, choose_device(self.device)
        inputs, targets = self._tensor(X).to(device), self._tensor(y[:, None]).to(device)
        self.losses_: list[float] = []
        network, source = seeded(self._network, generator(self.random_state))
        network.to(device)
        optimiser = self._optimiser(network.parameters(), self.learning_rate)
        for _ in range(self.epochs):
            total = 0.0
            for rows in torch.randperm(len(y), generator=source).split(self.batch_size):
                loss = nn.functional.mse_loss(network(inputs[rows]), targets[rows])
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                total += loss.item() * len(rows) / len(y)
            self.losses_.append(total)
            before, lately = self.losses_[:-PATIENCE], self.losses_[-PATIENCE:]
            if self.tolerance and before and min(lately) > (1 - self.tolerance) * min(before):
                break
        self.network_ = network.cpu().double()

    def _next(self, X: np.ndarray) -> np.ndarray:
        with torch.no_grad():
            return self.network_(self._tensor(X, torch.float64))[:, 0].numpy() * self.spread_ + self.mean_

    def _tensor(self, values: np.ndarray, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.tensor((values - self.mean_) / self.spread_, dtype=dtype)


class LSTMForecaster(NetworkForecaster):
    """An LSTM trained by Adagrad until its loss converges. The parameters are those of ``NetworkForecaster``."""

    _optimiser = torch.optim.Adagrad

    def __init__(
        self,
        window: int = 10,
        width: int = WIDTH,
        learning_rate: float = 0.05,
        epochs: int = 1000,
        batch_size: int = 32,
        tolerance: float = 0.01,
        device: str = "auto",
        random_state: Any = None,
    ) -> None:
        super().__init__(window, width, learning_rate, epochs, batch_size, tolerance, device, random_state)

    def _network(self) -> nn.Module:
        return Recurrent(nn.LSTM(1, self.width, batch_first=True))


class RNNForecaster(NetworkForecaster):
    """A plain recurrent network with ReLU units. The parameters are those of ``NetworkForecaster``."""

    def _network(self) -> nn.Module:
        return Recurrent(nn.RNN(1, self.width, nonlinearity="relu", batch_first=True))


class BPForecaster(NetworkForecaster):
    """One hidden layer with the paper's single input: of each window it sees only the last value."""

    def _network(self) -> nn.Module:
        return nn.Sequential(nn.Linear(1, self.width), nn.Tanh(), nn.Linear(self.width, 1))

    def _tensor(self, values: np.ndarray, dtype: torch.dtype = torch.float32) -> Tensor:
        return super()._tensor(values[:, -1:], dtype)
