"""Error against the number of examples of each fault, with every classifier at its defaults."""

from functools import partial

from turnout_lib.curves.container import NORMAL
from turnout_lib.datasets.simulated import FLEETS, known_faults
from turnout_lib.methods.table import entrants
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.studies.comparisons.trial import trial

SHOTS, SEEDS, HEALTHY = (1, 2, 5, 20), (0, 1, 2), 60


def jobs() -> list[partial]:
    """Each seed trains on one fleet of 20 machines and tests on another of 30. A setting reads ``ZD6: 5``."""
    found = []
    for kind in FLEETS:
        faults = known_faults(kind)
        for seed in SEEDS:
            test = simulate_fleet(kind, {NORMAL: 60, **dict.fromkeys(faults, 20)}, 30, 2000 + seed)
            for shots in SHOTS:
                train = simulate_fleet(
                    kind, {NORMAL: HEALTHY, **dict.fromkeys(faults, shots)}, 20, 1000 + 10 * shots + seed
                )
                found += [
                    partial(trial, seed, name, [model], train, {f"{kind}: {shots}": test})
                    for name, model in entrants(seed).items()
                ]
    return found
