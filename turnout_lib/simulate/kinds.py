"""Everything that can be simulated, by name."""

from collections import Counter
from itertools import cycle, islice

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.errors import InputError
from turnout_lib.logs import Logs
from turnout_lib.machines.catalogue import plain
from turnout_lib.simulate.fleet import faults_of, simulate_fleet
from turnout_lib.simulate.history import simulate_history
from turnout_lib.simulate.logs import simulate_logs
from turnout_lib.simulate.machines import TYPES


def simulate(
    kind: str, count: int = 600, machines: int | None = None, fault_share: float = 0.6, seed: int = 0
) -> Curves | Logs:
    """Simulate data of one ``kind``.

    A machine type gives a fleet's ``count`` throws, with every fault equally often. ``"history"`` gives ``count``
    successive throws of each machine, and ``"logs"`` gives ``count`` on-board logs.
    """
    if kind.lower() == "logs":
        return simulate_logs(count, trains=machines or 40, seed=seed)
    if kind.lower() == "history":
        return simulate_history(throws=count, machines=machines or 1, seed=seed)
    if plain(kind) not in map(plain, TYPES):
        raise InputError(f"Can't simulate {kind!r}. Choose from {', '.join(TYPES).lower()}, history and logs.")
    faulty = round(count * fault_share)
    faults = Counter(islice(cycle(faults_of(kind)), faulty))
    return simulate_fleet(kind, {NORMAL: count - faults.total(), **faults}, machines=machines or 30, seed=seed)
