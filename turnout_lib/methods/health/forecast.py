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
#: Convergence is judged over this many epochs.
PATIENCE = 10


class Recurrent(nn.Module):
    """A recurrent layer that reads one value a step, and a linear output on its last state."""

    def __init__(self, cell: nn.RNNBase) -> None:
        super().__init__()
        self.cell = cell
        self.out = nn.Linear(cell.hidden_size, 1)

    def forward(self, x: Tensor) -> Tensor:
        states, _ = self.cell(x[..., None])
        return self.out(states[:, -1])


class NetworkForecaster(Forecaster):
    """A small network trained on mean squared error, on standardised values. ``LSTMForecaster`` lists the parameters.

    The defaults are those that the paper gives its two rivals: 100 epochs at a rate of 0.001.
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
        centred: bool = False,
    ) -> None:
        self.window = window
        self.width = width
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.tolerance = tolerance
        self.device = device
        self.random_state = random_state
        self.centred = centred

    def _network(self) -> nn.Module:
        raise NotImplementedError

    def _learn(self, X: np.ndarray, y: np.ndarray) -> None:
        level = self._level(X)
        X = X - level[:, None]
        y = y - level
        self.mean_ = y.mean()
        self.spread_ = y.std() or 1.0
        device = choose_device(self.device)
        inputs = self._tensor(X).to(device)
        targets = self._tensor(y[:, None]).to(device)
        network, source = seeded(self._network, generator(self.random_state))
        network.to(device)
        optimiser = self._optimiser(network.parameters(), self.learning_rate)
        self.losses_: list[float] = []
        while len(self.losses_) < self.epochs and not self._converged():
            total = 0.0
            for rows in torch.randperm(len(y), generator=source).split(self.batch_size):
                loss = nn.functional.mse_loss(network(inputs[rows]), targets[rows])
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                total += loss.item() * len(rows) / len(y)
            self.losses_.append(total)
        self.network_ = network.cpu().double()

    def _converged(self) -> bool:
        earlier = self.losses_[:-PATIENCE]
        latest = self.losses_[-PATIENCE:]
        return bool(self.tolerance and earlier) and min(latest) > (1 - self.tolerance) * min(earlier)

    def _next(self, X: np.ndarray) -> np.ndarray:
        level = self._level(X)
        with torch.no_grad():
            standardised = self.network_(self._tensor(X - level[:, None], torch.float64))[:, 0].numpy()
        return standardised * self.spread_ + self.mean_ + level

    def _level(self, X: np.ndarray) -> np.ndarray:
        """What is taken off each run before the network sees it, and added back to its prediction."""
        return X.mean(axis=1) if self.centred else np.zeros(len(X))

    def _tensor(self, values: np.ndarray, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.tensor((values - self.mean_) / self.spread_, dtype=dtype)


class LSTMForecaster(NetworkForecaster):
    """An LSTM that predicts a series from its own past, trained by Adagrad until its loss converges.

    Wu and Wen forecast the index of ``SOMHealthIndex`` with it. Values are standardised, and the loss is the mean
    squared error.

    Parameters
    ----------
    window : int, default=10
        The past values that each prediction sees.
    width : int, default=11
        Hidden units.
    learning_rate : float, default=0.05
        Adagrad's first step.
    epochs : int, default=1000
        The most passes over the training runs.
    batch_size : int, default=32
        Runs in each step.
    tolerance : float, default=0.01
        Training has converged, and stops, when ten epochs lower the loss by less than this share. 0 never stops early.
    device : str, default="auto"
        Where torch trains. ``auto`` is a CUDA GPU where there is one, else the CPU.
    random_state : int, RandomState or None, default=None
        Seeds the first weights and the order of the runs.
    centred : bool, default=False
        Predict the departure from the window's mean, and not the value itself. The forecast then follows a series to
        levels that it never reached in training. The paper doesn't do this.

    Attributes
    ----------
    losses_ : list of float
        The training loss of each epoch.

    Examples
    --------
    >>> import numpy as np
    >>> from turnout_lib import LSTMForecaster
    >>> series = np.tile([1.0, 2.0, 3.0], 30)
    >>> model = LSTMForecaster(window=3, epochs=40, random_state=0).fit(series)
    >>> model.forecast(series, steps=3).round()
    array([1., 2., 3.])
    """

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
        centred: bool = False,
    ) -> None:
        super().__init__(window, width, learning_rate, epochs, batch_size, tolerance, device, random_state, centred)

    def _network(self) -> nn.Module:
        return Recurrent(nn.LSTM(1, self.width, batch_first=True))


class UngatedForecaster(LSTMForecaster):
    """A plain recurrent network that is trained exactly as the LSTM is: the control that shows what the gates add."""

    def _network(self) -> nn.Module:
        return Recurrent(nn.RNN(1, self.width, batch_first=True))


class RNNForecaster(NetworkForecaster):
    """A plain recurrent network with ReLU units. The parameters are those of ``LSTMForecaster``."""

    def _network(self) -> nn.Module:
        return Recurrent(nn.RNN(1, self.width, nonlinearity="relu", batch_first=True))


class BPForecaster(NetworkForecaster):
    """One hidden layer with the paper's single input: of each window it sees only the last value."""

    def _network(self) -> nn.Module:
        return nn.Sequential(nn.Linear(1, self.width), nn.Tanh(), nn.Linear(self.width, 1))

    def _tensor(self, values: np.ndarray, dtype: torch.dtype = torch.float32) -> Tensor:
        return super()._tensor(values[:, -1:], dtype)
