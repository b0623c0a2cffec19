"""The SOM health index and its forecast, on turnouts' histories. Series of different machines are never joined."""

from turnout_lib.curves.container import Curves
from turnout_lib.simulate.history import simulate_history
from turnout_lib.studies.experiment import Experiment
from turnout_lib.studies.papers.som.forecasts import run_forecasts
from turnout_lib.studies.papers.som.incidents import run_alarms

#: The paper follows one turnout through one incident. That says little, so each seed follows several.
TURNOUTS = 6


def simulate(seed: int, quick: bool) -> Curves:
    """The paper's data set, simulated for each turnout."""
    return simulate_history(machines=1 if quick else TURNOUTS, seed=seed)


EXPERIMENT = Experiment(
    "som",
    simulate,
    {"alarms": run_alarms, "forecasts": run_forecasts},
    {"side": 6, "iterations": 1000, "window": 10},
    lambda: simulate_history(throws=100),
    {"iterations": 100, "window": 3},
)
