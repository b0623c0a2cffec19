"""Railway turnout (point machine) fault diagnosis. Public names load on first use, so that importing is instant."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Curves": "curves.container",
    "Logs": "logs",
    "window": "curves.window",
    "simulate_fleet": "simulate.fleet",
    "Model": "station.model.trained",
    "Diagnosis": "station.diagnosis",
    "InputError": "errors",
    "read_curves": "readers.curves",
    "diagnose": "station.diagnosis",
    "diagnose_logs": "station.log_diagnosis",
    "write_diagnosis": "station.report.outputs",
    "train": "station.model.training",
    "compare": "studies.comparing",
    "save_model": "station.model.file",
    "load_model": "station.model.file",
    "StationOptions": "station.options",
    "ReadOptions": "readers.options",
    "read_maintenance": "readers.maintenance",
    "read_logs": "readers.logs",
    "MaskedAutoencoderClassifier": "methods.autoencoder.classifier",
    "DBNELMClassifier": "methods.dbn.classifier",
    "CostSensitiveRBFClassifier": "methods.rbf.genetic",
    "SOMHealthIndex": "methods.health.som",
    "LSTMForecaster": "methods.health.forecast",
    "LabeledLDA": "methods.lda.labeled_lda",
    "PSOSVC": "methods.pso_svc",
    "CurveClassifier": "methods.curve_classifier.classifier",
    "TextClassifier": "methods.text_classifier.classifier",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
