"""Seeding and devices for the torch models."""

import threading
from collections.abc import Callable

import torch
from numpy.random import Generator

_SHARED_GENERATOR = threading.Lock()


def choose_device(device: str) -> torch.device:
    """The named device; ``auto`` is a CUDA GPU where there is one, else the CPU."""
    return torch.device(("cuda" if torch.cuda.is_available() else "cpu") if device == "auto" else device)


def seeded(build: Callable[[], torch.nn.Module], rng: Generator) -> tuple[torch.nn.Module, torch.Generator]:
    """Build a network whose first weights depend on ``rng`` alone, and give a private generator for its training.

    torch's layers draw their first weights from the one generator that all threads share. So it is borrowed for that
    moment only, by one thread at a time, and is left as it was found.
    """
    with _SHARED_GENERATOR, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(rng.integers(2**31)))
        network = build()
        return network, torch.Generator().set_state(torch.default_generator.get_state())
