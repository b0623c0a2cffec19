"""Simulated stand-ins for the papers' private data, at the papers' sizes. Each seed gives a new fleet."""

from turnout_lib.curves.container import NORMAL, Curves, concatenate
from turnout_lib.simulate.fleet import faults_of, simulate_fleet

#: The cost of misclassifying each class, from the cost-sensitive paper. Our copy doesn't say which class has which,
#: so they are assigned in the catalogue's order, after the normal class.
ZD6_COSTS = dict(zip([NORMAL, *faults_of("ZD6")], [1.0, 4, 4, 3, 7, 7, 6, 4, 8, 4, 5, 4], strict=True))
#: Added to the seed of the reserve fleet, so that its machines are in no other fleet.
RESERVE_SEEDS = 100_000


def known_faults(kind: str) -> list[str]:
    """The faults of a machine type that models may train on."""
    return [name for name, fault in faults_of(kind).items() if not fault.held_out]


def with_reserve(fleet: Curves, reserve: Curves) -> Curves:
    """Both fleets as one. ``meta`` marks the throws of the ``reserve``, which a split always puts in the test set."""
    curves = concatenate([fleet, reserve])
    curves.meta["reserve"] = curves.meta.index >= len(fleet)
    return curves


def zyj7(seed: int = 0, normal: int = 7905, reserve: int = 40) -> Curves:
    """The masked autoencoder's data: 7,905 normal curves and 40 faults in 6 classes.

    Without leaked copies, forty faults are too few to test on. So a second fleet follows, which is marked ``reserve`` in
    ``meta`` and is only ever tested on. It has ``reserve`` curves of each fault, including the ``held_out`` faults that no
    model trains on.
    """
    known = known_faults("ZYJ7")
    forty_faults = dict(zip(known, (7, 7, 7, 7, 6, 6), strict=True))
    fleet = simulate_fleet("ZYJ7", {NORMAL: normal, **forty_faults}, machines=30, seed=seed)
    reserve_counts = {NORMAL: 6 * reserve, **dict.fromkeys(faults_of("ZYJ7"), reserve)}
    reserve_fleet = simulate_fleet("ZYJ7", reserve_counts, machines=30, seed=seed + RESERVE_SEEDS)
    curves = with_reserve(fleet, reserve_fleet)
    curves.meta["held_out"] = ~curves.meta["label"].isin([NORMAL, *known])
    return curves


def s700k(seed: int = 0) -> Curves:
    """The deep belief network's data: 50 normal power curves, and 25 of each of 8 faults."""
    return simulate_fleet("S700K", {NORMAL: 50, **dict.fromkeys(known_faults("S700K"), 25)}, machines=25, seed=seed)


def zd6(seed: int = 0) -> Curves:
    """The cost-sensitive network's data: 1,050 current curves in 12 classes, of which 280 are normal."""
    return simulate_fleet("ZD6", {NORMAL: 280, **dict.fromkeys(known_faults("ZD6"), 70)}, machines=40, seed=seed)


FLEETS = {"ZYJ7": zyj7, "S700K": s700k, "ZD6": zd6}
