"""How strongly a curve responds to small fixed patterns, after MiniRocket (Dempster, Schmidt and Webb, 2021)."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from numpy.random import Generator

from turnout_lib.compiled import compiled
from turnout_lib.methods.storing import storable

#: A kernel has nine taps: three weigh 2 and the rest -1, so it is blind to the level. These are the 84 ways to pick three.
TAPS = 9
PATTERNS = np.array(list(combinations(range(TAPS), 3)))
#: The gaps between taps run from one sample to an eighth of the curve in so many steps.
DILATIONS = 12
#: The kernels at each dilation.
KERNELS = 32
#: A kernel gives the share of its response above each threshold, and the mean excess beyond the outer two.
THRESHOLDS = 4
_FEATURES = THRESHOLDS + 2
_REACH = TAPS // 2
#: Thresholds are moved by about this much, so that no flat or coarsely recorded stretch lies exactly on one.
_TIE_BREAK = 1e-4
#: For loops that run once a kernel and allocate nothing. A call and its reference counts would add a fifth to their time.
_INNERMOST = {"forceinline": True, "_nrt": False}


@storable("convolutions 2")
@dataclass
class Convolutions:
    """Each kernel's pattern, the channels that it sums, and its thresholds, in arrays of (dilations, kernels, ...)."""

    patterns: np.ndarray
    channels: np.ndarray
    thresholds: np.ndarray

    @classmethod
    def learn(cls, windows: np.ndarray, rng: Generator) -> Self:
        """Draw the kernels. Each takes its thresholds from its response to one curve, one in each quarter of it."""
        shape = (DILATIONS, KERNELS)
        count = windows.shape[1]
        patterns = np.array([rng.permutation(len(PATTERNS))[:KERNELS] for _ in range(DILATIONS)])
        summed = (min(count, TAPS) + 1) ** rng.random((*shape, 1))  # mostly few channels, and sometimes many
        channels = rng.random((*shape, count)).argsort() < summed.astype(int)
        quantiles = (np.arange(THRESHOLDS) + rng.random((*shape, THRESHOLDS))) / THRESHOLDS
        examples = rng.integers(len(windows), size=shape)
        responses, counts = _responses(windows, _dilations(windows), PATTERNS[patterns], channels, examples)
        ranks = (quantiles * counts[..., None]).astype(int)
        thresholds = np.take_along_axis(np.sort(responses), ranks, axis=-1)
        return cls(patterns, channels, (thresholds + rng.normal(0, _TIE_BREAK, thresholds.shape)).astype(np.float32))

    def measure(self, windows: np.ndarray) -> np.ndarray:
        """The features of (curves, channels, samples) ``windows``, of shape (curves, features)."""
        # The compiled loops check no bounds, so arrays that came from a file are held to their shapes here.
        taps = PATTERNS[self.patterns.reshape(DILATIONS, KERNELS)]
        channels = self.channels.reshape(DILATIONS, KERNELS, windows.shape[1])
        thresholds = self.thresholds.reshape(DILATIONS, KERNELS, THRESHOLDS)
        features = _measure(windows, _dilations(windows), taps, channels, thresholds)
        return features.reshape(len(windows), DILATIONS * KERNELS * _FEATURES)


def _dilations(windows: np.ndarray) -> np.ndarray:
    widest = max((windows.shape[-1] - 1) / (TAPS - 1), 1)
    return (np.geomspace(1, widest, DILATIONS) + 1e-9).astype(np.int64)


@compiled()
def _responses(
    windows: np.ndarray, dilations: np.ndarray, taps: np.ndarray, channels: np.ndarray, examples: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each kernel's response to its example, infinite in the margins, and how many samples lie between those."""
    length = windows.shape[2]
    responses = np.empty((DILATIONS, KERNELS, length), dtype=np.float32)
    counts = np.empty_like(examples)
    for d, k in np.ndindex(DILATIONS, KERNELS):
        response = responses[d, k]
        _respond(_shifted(windows[examples[d, k]], dilations[d]), taps[d, k], channels[d, k], response)
        margin = _margin(k, dilations[d], length)
        response[:margin] = response[length - margin :] = np.inf
        counts[d, k] = length - 2 * margin
    return responses, counts


@compiled()
def _measure(
    windows: np.ndarray, dilations: np.ndarray, taps: np.ndarray, channels: np.ndarray, thresholds: np.ndarray
) -> np.ndarray:
    features = np.empty((len(windows), DILATIONS, KERNELS, _FEATURES), dtype=np.float32)
    response = np.empty(windows.shape[2], dtype=np.float32)
    for i, d in np.ndindex(len(windows), DILATIONS):
        shifted = _shifted(windows[i], dilations[d])
        for k in range(KERNELS):
            _respond(shifted, taps[d, k], channels[d, k], response)
            margin = _margin(k, dilations[d], len(response))
            _pool(response[margin : len(response) - margin], thresholds[d, k], features[i, d, k])
    return features


@compiled(inline="always")
def _margin(kernel: int, dilation: int, length: int) -> int:
    """Every second kernel leaves out the samples at which it overhangs the curve's ends."""
    overhang = _REACH * dilation
    return overhang if kernel % 2 and length > 2 * overhang else 0


@compiled()
def _shifted(window: np.ndarray, dilation: int) -> np.ndarray:
    """What each tap sees, with the ends held, and last the sum of all taps: of shape (channels, TAPS + 1, samples)."""
    count, length = window.shape
    overhang = _REACH * dilation
    padded = np.empty(length + 2 * overhang, dtype=np.float32)
    shifted = np.zeros((count, TAPS + 1, length), dtype=np.float32)
    for channel in range(count):
        padded[:overhang] = window[channel, 0]
        padded[overhang:] = window[channel, -1]
        middle = padded[overhang:]
        for t in range(length):
            middle[t] = window[channel, t]
        for tap in range(TAPS):
            seen = padded[tap * dilation :]
            for t in range(length):
                shifted[channel, tap, t] = seen[t]
                shifted[channel, TAPS, t] += seen[t]
    return shifted


@compiled(**_INNERMOST)
def _respond(shifted: np.ndarray, taps: np.ndarray, channels: np.ndarray, response: np.ndarray) -> None:
    """Weights of 2 and -1 are three times the chosen taps, less the sum of all."""
    first = taps[0]
    second = taps[1]
    third = taps[2]
    response[:] = 0
    for c in range(len(channels)):
        if channels[c]:
            for t in range(len(response)):
                chosen = shifted[c, first, t] + shifted[c, second, t] + shifted[c, third, t]
                response[t] += np.float32(3) * chosen - shifted[c, TAPS, t]


@compiled(fastmath=True, error_model="numpy", **_INNERMOST)
def _pool(response: np.ndarray, thresholds: np.ndarray, features: np.ndarray) -> None:
    lowest = thresholds[0]
    low = thresholds[1]
    high = thresholds[2]
    highest = thresholds[3]
    zero = np.float32(0)
    over_lowest = over_low = over_high = over_highest = excess = shortfall = zero
    for t in range(len(response)):
        value = response[t]
        over_lowest += np.float32(value > lowest)
        over_low += np.float32(value > low)
        over_high += np.float32(value > high)
        over_highest += np.float32(value > highest)
        excess += max(value - highest, zero)
        shortfall += max(lowest - value, zero)
    share = np.float32(1 / len(response))
    features[0] = share * over_lowest
    features[1] = share * over_low
    features[2] = share * over_high
    features[3] = share * over_highest
    features[4] = np.sqrt(share * excess)
    features[5] = np.sqrt(share * shortfall)
