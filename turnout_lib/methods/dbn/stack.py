"""Restricted Boltzmann machines, and stacks of them tuned by back-propagation.

Many stacks of different widths train side by side. Each is the widest stack with its spare units switched off, and all
share their random numbers, so a stack's result depends on its widths and not on its neighbours in the batch.
"""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor
from torch.nn import functional

Layers = list[tuple[np.ndarray, np.ndarray]]
#: The paper gives none of these. They are usual values for a small RBM.
RBM_BATCH, RBM_RATE, RBM_MOMENTUM = 32, 0.1, 0.5
#: The most rows in one step of back-propagation. The paper's 200 training curves fit in one batch.
TUNING_BATCH = 256


def propagate(X: np.ndarray, layers: Layers) -> np.ndarray:
    """The top layer's activation probabilities. No label is needed, or used."""
    for weight, bias in layers:
        X = expit(X @ weight + bias)
    return X


def contrastive_divergence(
    data: Tensor, weight: Tensor, visible_on: Tensor, hidden_on: Tensor, steps: int, source: torch.Generator
) -> tuple[Tensor, Tensor, Tensor]:
    """Train RBMs by CD-1 on (stacks, rows, visible) ``data``; return weights, hidden biases and visible biases.

    ``visible_on`` and ``hidden_on`` are 1 for each unit that a stack uses, and 0 for its spare ones.
    """
    weight = weight.clone()
    hidden_bias = torch.zeros_like(hidden_on)
    visible_bias = torch.logit(data.mean(dim=1, keepdim=True), eps=0.01)
    parameters = (weight, hidden_bias, visible_bias)
    speeds = [torch.zeros_like(p) for p in parameters]
    batches = torch.randint(data.shape[1], (steps, RBM_BATCH), generator=source)
    uniforms = torch.rand(steps, RBM_BATCH, weight.shape[2], generator=source).to(data.device)
    for rows, uniform in zip(batches, uniforms, strict=True):
        v0 = data[:, rows]
        h0 = torch.baddbmm(hidden_bias, v0, weight).sigmoid_() * hidden_on
        v1 = torch.baddbmm(visible_bias, (uniform < h0).float(), weight.mT).sigmoid_() * visible_on
        h1 = torch.baddbmm(hidden_bias, v1, weight).sigmoid_() * hidden_on
        gradients = (v0.mT @ h0 - v1.mT @ h1, (h0 - h1).sum(dim=1, keepdim=True), (v0 - v1).sum(dim=1, keepdim=True))
        for parameter, speed, gradient in zip(parameters, speeds, gradients, strict=True):
            parameter += speed.mul_(RBM_MOMENTUM).add_(gradient, alpha=RBM_RATE / RBM_BATCH)
    return parameters


@dataclass
class StackTrainer:
    """Trains stacks no wider than ``widest``: layer-wise pre-training without labels, then back-propagation with them."""

    widest: int
    pretrain_steps: int
    tune_steps: int
    learning_rate: float
    seed: int
    device: torch.device

    def train(self, X: np.ndarray, codes: np.ndarray, widths: np.ndarray) -> list[Layers]:
        """One trained stack for each row of ``widths``."""
        source = torch.Generator().manual_seed(self.seed)
        stacks = len(widths)
        data = torch.tensor(X, dtype=torch.float32, device=self.device)
        truth = torch.tensor(codes, device=self.device)
        # Which units are in use, of shape (layers, stacks, 1, widest).
        on = (torch.arange(self.widest) < torch.tensor(widths).T[..., None, None]).float().to(self.device)

        def initial(inputs: int, outputs: int) -> Tensor:
            return (torch.randn(inputs, outputs, generator=source) / inputs**0.5).repeat(stacks, 1, 1).to(self.device)

        layers = []
        below = data.expand(stacks, -1, -1)
        below_on = torch.ones(1, 1, 1, device=self.device)
        for layer_on in on:
            start = initial(below.shape[2], self.widest)
            weight, bias, _ = contrastive_divergence(below, start, below_on, layer_on, self.pretrain_steps, source)
            layers.append((weight, bias))
            below = torch.baddbmm(bias, below, weight).sigmoid() * layer_on
            below_on = layer_on
        classes = int(codes.max()) + 1
        layers.append((initial(self.widest, classes), torch.zeros(stacks, 1, classes, device=self.device)))
        self._tune(layers, on, data, truth, source)
        arrays = [(_array(weight), _array(bias)) for weight, bias in layers[:-1]]
        return [
            [
                (w[i, :inputs, :units], b[i, 0, :units])
                for (w, b), inputs, units in zip(arrays, [X.shape[1], *row], row, strict=False)
            ]
            for i, row in enumerate(widths)
        ]

    def tune_further(self, stack: Layers, X: np.ndarray, codes: np.ndarray) -> Layers:
        """Go on with back-propagation from a trained ``stack``, through a new softmax layer that starts at zero."""

        def tensor(array: np.ndarray) -> Tensor:
            return torch.tensor(array, dtype=torch.float32, device=self.device)

        classes = int(codes.max()) + 1
        softmax = (np.zeros((len(stack[-1][1]), classes)), np.zeros(classes))
        layers = [(tensor(weight[None]), tensor(bias[None, None])) for weight, bias in [*stack, softmax]]
        all_on = torch.ones(len(stack), 1, 1, 1, device=self.device)
        source = torch.Generator().manual_seed(self.seed)
        self._tune(layers, all_on, tensor(X), torch.tensor(codes, device=self.device), source)
        return [(_array(weight)[0], _array(bias)[0, 0]) for weight, bias in layers[:-1]]

    def _tune(
        self, layers: list[tuple[Tensor, Tensor]], on: Tensor, data: Tensor, truth: Tensor, source: torch.Generator
    ) -> None:
        # Units along the rows and curves along the columns: the first layer of all stacks is then a single product.
        turned = [[p.mT.contiguous().requires_grad_() for p in layer] for layer in layers]
        optimiser = torch.optim.Adam([p for layer in turned for p in layer], self.learning_rate, fused=True)
        (first, first_bias), *upper = turned
        rows: Tensor | slice = slice(None)
        for _ in range(self.tune_steps):
            if len(data) > TUNING_BATCH:
                rows = torch.randperm(len(data), generator=source)[:TUNING_BATCH]
            batch = data[rows]
            x = torch.addmm(first_bias.flatten(0, 1), first.flatten(0, 1), batch.T).unflatten(0, (len(first), -1))
            for (weight, bias), below_on in zip(upper, on, strict=True):
                x = torch.baddbmm(bias, weight * below_on, x.sigmoid())
            optimiser.zero_grad()
            (functional.cross_entropy(x, truth[rows].expand(len(x), -1), reduction="sum") / len(batch)).backward()
            optimiser.step()
        layers[:] = [(weight.mT, bias.mT) for weight, bias in turned]


def _array(parameter: Tensor) -> np.ndarray:
    return parameter.detach().cpu().double().numpy()
