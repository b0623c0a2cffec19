"""The tasks on the two test rigs with real faults, by the names that the studies give them."""

from turnout_lib.curves.container import Curves
from turnout_lib.datasets.actuator import load_actuator, split_by_run
from turnout_lib.datasets.hydraulic import TASKS, load_hydraulic, split_by_pressure

ACTUATOR = "actuator"
HYDRAULIC = {f"hydraulic {task}": task for task in TASKS}
RIGS = (ACTUATOR, *HYDRAULIC)


def split_rig(name: str) -> tuple[Curves, Curves]:
    """The training and test curves of one of ``RIGS``. They come from different runs, or different pressures."""
    return split_by_run(load_actuator()) if name == ACTUATOR else split_by_pressure(load_hydraulic(HYDRAULIC[name]))
