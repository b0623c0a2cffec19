"""The studies by name. Each is imported only when it is asked for."""

from importlib import import_module

from turnout_lib.errors import InputError
from turnout_lib.studies.experiment import Experiment
from turnout_lib.studies.papers.table import PAPERS
from turnout_lib.studies.study import Study

#: Each is a module of ``studies.comparisons`` that holds a ``STUDY``.
COMPARISONS = (
    "actuator",
    "alarms",
    "seasons",
    "coverage",
    "curves",
    "few_shot",
    "health",
    "hydraulic",
    "real_few_shot",
    "sets",
    "station",
    "text",
    "unknown",
)
#: The papers' headlines on other data. It is a folder of ``studies.papers`` too, but its ``protocol`` holds a ``STUDY``.
ROBUSTNESS = "robustness"
STUDIES = (*PAPERS, ROBUSTNESS, *COMPARISONS)


def experiment(name: str) -> Experiment:
    """A paper's experiment."""
    return import_module(f"turnout_lib.studies.papers.{name}.protocol").EXPERIMENT


def study(name: str) -> Study:
    """The study of this name."""
    if name not in STUDIES:
        raise InputError(f"No study {name!r}. Choose from: {', '.join(STUDIES)}.")
    if name in PAPERS:
        return experiment(name).study
    module = f"papers.{name}.protocol" if name == ROBUSTNESS else f"comparisons.{name}"
    return import_module(f"turnout_lib.studies.{module}").STUDY
