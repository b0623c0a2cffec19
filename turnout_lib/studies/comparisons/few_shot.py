"""Error against the number of examples of each fault, with every classifier at its defaults."""

from functools import cache, partial
from itertools import product

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.datasets.simulated import FLEETS, known_faults
from turnout_lib.methods.table import entrants
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.studies.comparisons.probes import probe_trial, small_fleets
from turnout_lib.studies.comparisons.trial import trial
from turnout_lib.studies.study import Study

#: The labelled examples of each fault that a model gets.
SHOTS = (1, 2, 5, 20)
SEEDS = (0, 1, 2)
#: The healthy curves that it gets beside them.
HEALTHY = 60
#: These take many seconds a fit however few the examples, so each runs on one fleet: that of its paper, if it has one.
ONE_FLEET = {"masked autoencoder": "ZYJ7", "CNN-GRU": "ZYJ7", "PSO-DBN-ELM": "S700K", "1-D CNN": "ZD6"}


@cache
def _fleets(kind: str, shots: int, seed: int) -> tuple[Curves, Curves]:
    faults = known_faults(kind)
    train = simulate_fleet(kind, {NORMAL: HEALTHY, **dict.fromkeys(faults, shots)}, 20, 1000 + 10 * shots + seed)
    return train, simulate_fleet(kind, {NORMAL: 60, **dict.fromkeys(faults, 20)}, 30, 2000 + seed)


def jobs(method: str) -> list[partial]:
    """Each seed trains on one fleet of 20 machines and tests on another of 30. A setting reads ``ZD6: 5``."""
    found = []
    for kind, seed, shots in product([ONE_FLEET[method]] if method in ONE_FLEET else FLEETS, SEEDS, SHOTS):
        train, test = _fleets(kind, shots, seed)
        found.append(partial(trial, seed, method, [entrants(seed)[method]], train, {f"{kind}: {shots}": test}))
    return found


STUDY = Study(
    "few_shot",
    {method: [model, ONE_FLEET[method]] if method in ONE_FLEET else model for method, model in entrants(0).items()},
    jobs,
    probe=lambda method: probe_trial(method, [entrants(0)[method]], *small_fleets()),
    data=lambda: [SHOTS, SEEDS, [_fleets(kind, SHOTS[-1], SEEDS[0]) for kind in FLEETS]],
)
