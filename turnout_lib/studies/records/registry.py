"""The studies by name. Each is imported only when it is asked for."""

from importlib import import_module

from turnout_lib.errors import InputError
from turnout_lib.studies.experiment import Experiment
from turnout_lib.studies.papers.table import PAPERS
from turnout_lib.studies.study import Study

#: The module of ``studies`` that holds each ``STUDY``, other than the papers' own experiments.
_MODULES = {
    "robustness": "papers.robustness.protocol",
    "actuator": "comparisons.actuator",
    "alarms": "comparisons.detector.fleets",
    "seasons": "comparisons.detector.seasons",
    "coverage": "comparisons.coverage",
    "curves": "comparisons.curves",
    "few_shot": "comparisons.few_shot",
    "health": "comparisons.health",
    "hydraulic": "comparisons.hydraulic",
    "real_few_shot": "comparisons.real_few_shot",
    "sets": "comparisons.sets",
    "station": "comparisons.station",
    "text": "comparisons.text",
    "unknown": "comparisons.unknown",
}
STUDIES = (*PAPERS, *_MODULES)


def experiment(name: str) -> Experiment:
    """A paper's experiment."""
    return import_module(f"turnout_lib.studies.papers.{name}.protocol").EXPERIMENT


def study(name: str) -> Study:
    """The study of this name."""
    if name not in STUDIES:
        raise InputError(f"No study {name!r}. Choose from: {', '.join(STUDIES)}.")
    if name in PAPERS:
        return experiment(name).study
    return import_module(f"turnout_lib.studies.{_MODULES[name]}").STUDY
