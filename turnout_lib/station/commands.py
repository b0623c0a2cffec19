"""``turnout diagnose`` and ``turnout train``, from files to files."""

from dataclasses import replace
from pathlib import Path

from turnout_lib.errors import InputError
from turnout_lib.files import protect_inputs
from turnout_lib.logs import Logs
from turnout_lib.readers.classes import attach_classes
from turnout_lib.readers.curves import read_curves
from turnout_lib.readers.maintenance import read_maintenance
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.summary import read_any
from turnout_lib.station.detect.terms import FAULT, FLAGGED
from turnout_lib.station.diagnosis import diagnose
from turnout_lib.station.log_diagnosis import diagnose_logs
from turnout_lib.station.options import StationOptions
from turnout_lib.station.report.outputs import OUTPUTS, write_diagnosis, write_log_diagnosis


def diagnose_file(
    file: Path,
    out: Path,
    history: Path | None,
    model_file: Path | None,
    maintenance: Path | None,
    read: ReadOptions,
    options: StationOptions,
) -> str:
    """Diagnose curves or logs into the folder ``out``, and say what was found."""
    for name in OUTPUTS:
        protect_inputs(out / name, [file, history, model_file, maintenance, options.catalogue])
    if file.is_dir() and out.resolve().is_relative_to(file.resolve()):
        raise InputError(
            f"{out} lies inside {file}, so the results would be read as data next time. Choose another --out."
        )
    model = None
    if model_file:
        from turnout_lib.station.model.file import load_model

        model = load_model(model_file)
    data = read_any(file, None, read)
    if isinstance(data, Logs):
        if model is None:
            raise InputError(f"{file.name} holds logs, which need a trained --model. Make one with 'turnout train'.")
        operations, trains = diagnose_logs(data, model)
        report = write_log_diagnosis(data, model, operations, trains, out, options.language)
    else:
        past = read_curves(history, None, read) if history else None
        visits = read_maintenance(maintenance, read) if maintenance else None
        diagnosis = diagnose(data, past, model, visits, options)
        data = replace(diagnosis.curves, notes=[*diagnosis.curves.notes, *diagnosis.notes])
        operations, report = diagnosis.operations, write_diagnosis(diagnosis, out)
    faults, flagged = (operations["status"] == FAULT).sum(), operations["status"].isin(FLAGGED).sum()
    origin = " (simulated)" if data.simulated else ""
    found = f"{len(operations):,} records{origin}: {faults:,} faults, {flagged - faults:,} warnings."
    return "\n".join([found, *(f"  note: {note}" for note in data.notes), f"Open {report}"])


def train_file(
    file: Path,
    out: Path,
    labels: Path | None,
    method: str,
    seed: int,
    read: ReadOptions,
    options: StationOptions,
    classes: Path | None = None,
    maintenance: Path | None = None,
) -> str:
    """Train on curves or logs, save the model as ``out``, and say how well it did."""
    from turnout_lib.station.model.file import save_model
    from turnout_lib.station.model.training import describe, train

    protect_inputs(out, [file, labels, classes, maintenance])
    data = read_any(file, labels, read)
    if classes:
        if not isinstance(data, Logs):
            raise InputError(f"--classes describes the classes of logs, and {file.name} holds curves.")
        data = attach_classes(data, classes, read)
    model = train(data, method, options, seed, read_maintenance(maintenance, read) if maintenance else None)
    save_model(model, out)
    return "\n".join([describe(model), *(f"  note: {note}" for note in data.notes), f"Saved {out}"])
