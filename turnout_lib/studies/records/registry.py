"""The studies by name. Each is imported only when it is asked for."""

from importlib import import_module

from turnout_lib.errors import InputError
from turnout_lib.studies.experiment import Experiment
from turnout_lib.studies.study import Study

#: Each is a folder of ``studies.papers``, whose ``protocol`` holds an ``EXPERIMENT``.
PAPERS = ("autoencoder", "dbn", "som", "rbf", "lda")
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
    "text",
    "unknown",
)
STUDIES = (*PAPERS, *COMPARISONS)


def experiment(name: str) -> Experiment:
    """A paper's experiment, or that of the comparison chapter."""
    module = f"papers.{name}.protocol" if name in PAPERS else f"comparisons.{name}"
    return import_module(f"turnout_lib.studies.{module}").EXPERIMENT


def study(name: str) -> Study:
    """The study of this name."""
    if name not in STUDIES:
        raise InputError(f"No study {name!r}. Choose from: {', '.join(STUDIES)}.")
    return experiment(name).study if name in PAPERS else import_module(f"turnout_lib.studies.comparisons.{name}").STUDY
