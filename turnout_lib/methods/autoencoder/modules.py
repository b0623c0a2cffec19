"""The networks. Both take curves as (batch, segments, channels x samples of a segment)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

#: The two dense layers that the heads share. The paper gives no sizes.
DENSE_UNITS, SHARED_UNITS = 128, 64


def position_code(segments: int, width: int) -> Tensor:
    """The sinusoidal code: sines in the even places and cosines in the odd."""
    angles = torch.arange(1, segments + 1)[:, None] / 10_000 ** (2 * (torch.arange(width) // 2) / width)
    return torch.where(torch.arange(width) % 2 == 0, angles.sin(), angles.cos())


class SegmentProjections(nn.Module):
    """An independent non-linear projection for each segment, computed as one batched product."""

    def __init__(self, segments: int, size: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(segments, size, width).uniform_(-1, 1) / size**0.5)
        self.bias = nn.Parameter(torch.zeros(segments, 1, width))

    def forward(self, x: Tensor) -> Tensor:
        return functional.gelu(torch.baddbmm(self.bias, x.transpose(0, 1), self.weight)).transpose(0, 1)


class TokenLinear(nn.Linear):
    """A linear layer on tokens laid out as (width, batch, segments), which suits narrow tokens far better on a CPU."""

    def forward(self, input: Tensor) -> Tensor:
        return torch.addmm(self.bias[:, None], self.weight, input.flatten(1)).unflatten(1, input.shape[1:])


class Block(nn.Module):
    """A transformer block with one head. Tokens are too narrow for layer norm, which would erase their level."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.qkv = TokenLinear(width, 3 * width)
        self.out = TokenLinear(width, width)
        self.mlp = nn.Sequential(TokenLinear(width, 4 * width), nn.ReLU(), TokenLinear(4 * width, width))

    def forward(self, x: Tensor) -> Tensor:
        query, key, value = self.qkv(x).transpose(0, 1).chunk(3, dim=1)
        attention = (key.mT @ (query * len(x) ** -0.5)).softmax(dim=1)
        x = x + self.out((value @ attention).transpose(0, 1))
        return x + self.mlp(x)


class Autoencoder(nn.Module):
    """Projections and position code, a transformer encoder, a lighter decoder, and the two diagnosis heads."""

    code: Tensor

    def __init__(self, segments: int, size: int, width: int, classes: int, with_position_code: bool) -> None:
        super().__init__()
        self.project = SegmentProjections(segments, size, width)
        self.register_buffer("code", position_code(segments, width) * with_position_code)
        self.encoder = nn.Sequential(Block(width), Block(width))
        self.decoder = Block(width)
        self.redraw = nn.Linear(width, size)
        self.shared = nn.Sequential(
            nn.Flatten(),
            nn.Linear(segments * width, DENSE_UNITS),
            nn.ReLU(),
            nn.Linear(DENSE_UNITS, SHARED_UNITS),
            nn.ReLU(),
        )
        self.classify = nn.Linear(SHARED_UNITS, classes)
        self.locate = nn.Linear(SHARED_UNITS, segments)

    def encode(self, x: Tensor) -> Tensor:
        """The latent tokens, of shape (batch, width, segments)."""
        return self.encoder((self.project(x) + self.code).permute(2, 0, 1).contiguous()).transpose(0, 1)

    def decode(self, latent: Tensor) -> Tensor:
        """The curves again, shaped as the input was."""
        return self.redraw(self.decoder(latent.transpose(0, 1)).permute(1, 2, 0).contiguous())

    def forward(self, x: Tensor) -> Tensor:
        return self.classify(self.shared(self.encode(x)))


class CNNGRU(nn.Module):
    """Two convolutions, the first over whole segments, then a GRU whose states are pooled."""

    def __init__(self, size: int, width: int, classes: int) -> None:
        super().__init__()
        self.segment = nn.Linear(size, width)  # a convolution whose stride is its length
        self.convolve = nn.Sequential(
            nn.ReLU(), nn.Conv1d(width, width, 3, padding=1), nn.ReLU(), nn.MaxPool1d(2, ceil_mode=True)
        )
        self.gru = nn.GRU(width, width, batch_first=True)
        self.classify = nn.Linear(2 * width, classes)

    def forward(self, x: Tensor) -> Tensor:
        states, _ = self.gru(self.convolve(self.segment(x).transpose(1, 2)).transpose(1, 2))
        return self.classify(torch.cat([states.amax(dim=1), states.mean(dim=1)], dim=1))
