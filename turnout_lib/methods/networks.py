"""Seeding and devices for the torch models."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from numpy.random import Generator


def choose_device(device: str) -> torch.device:
    """The named device; ``auto`` is a CUDA GPU where there is one, else the CPU."""
    return torch.device(("cuda" if torch.cuda.is_available() else "cpu") if device == "auto" else device)


@contextmanager
def seeded(rng: Generator) -> Iterator[None]:
    """Draw torch's CPU random numbers from ``rng``, and leave the caller's own stream as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(rng.integers(2**31)))
        yield
