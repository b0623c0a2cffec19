"""``turnout diagnose`` and ``turnout train``, from files or a station's store to files.

What only some runs need is imported where it is used: a day's diagnosis is over before scikit-learn would have loaded.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from turnout_lib.curves.container import Curves
from turnout_lib.errors import InputError
from turnout_lib.files import check_outputs, protect_inputs
from turnout_lib.logs import Logs
from turnout_lib.machines.catalogue import read_catalogue
from turnout_lib.notes import counted
from turnout_lib.readers.classes import attach_classes
from turnout_lib.readers.companions import fit_together
from turnout_lib.readers.curves import read_curves
from turnout_lib.readers.labels import attach_labels
from turnout_lib.readers.maintenance import read_maintenance
from turnout_lib.readers.options import ReadOptions
from turnout_lib.readers.summary import read_any
from turnout_lib.station.detect.terms import EXPLAINED, FAULT, WARNING
from turnout_lib.station.diagnosis import diagnose
from turnout_lib.station.log_diagnosis import diagnose_logs
from turnout_lib.station.options import StationOptions
from turnout_lib.station.register import journal
from turnout_lib.station.register.settings import combined_options, remember_options
from turnout_lib.station.register.store import FILE_NAME, PRIVATE_FOLDER, Store, is_station, open_store, open_to_read
from turnout_lib.station.report.outputs import OUTPUTS, write_log_diagnosis, write_review
from turnout_lib.station.report.review import review_of

if TYPE_CHECKING:
    from turnout_lib.station.model.trained import Model
    from turnout_lib.station.notify import Notifier

#: The pauses before a command tries again to send its notifications. After the last, the next command tries.
RETRY_PAUSES_S = (1, 3)


@dataclass(frozen=True)
class Files:
    """What ``turnout diagnose`` is given: the ``export`` to judge, and what may come with it."""

    export: Path
    history: Path | None = None
    model: Path | None = None
    maintenance: Path | None = None
    station: Path | None = None


@dataclass(frozen=True)
class Flags:
    """The options of ``diagnose`` and ``serve`` that aren't files.

    Attributes
    ----------
    options : StationOptions
        The ``station`` settings that were given. A store remembers them.
    unset : sequence of str
        The settings that a store is to return to their defaults.
    notify : sequence of str
        Apprise URLs.
    yes : bool
        Whether to add a file even if it doesn't fit the station.
    """

    options: StationOptions = field(default_factory=StationOptions)
    unset: Sequence[str] = ()
    notify: Sequence[str] = ()
    yes: bool = False

    def notifier(self) -> "Notifier | None":
        """What sends to the addresses, if there are any. One that can't be used is refused."""
        if not self.notify:
            return None
        from turnout_lib.station.notify import Notifier

        return Notifier(self.notify)


def diagnose_file(files: Files, out: Path, read: ReadOptions, flags: Flags) -> str:
    """Diagnose curves or logs into the folder ``out``, and say what was found."""
    options = flags.options
    _check_places(files, out, options)
    if flags.notify and not files.station:
        raise InputError("--notify needs --station, which remembers what has been sent.")
    model = None
    if files.model:
        from turnout_lib.station.model.file import load_model

        model = load_model(files.model)
    data = read_any(files.export, None, read)
    if isinstance(data, Logs):
        if files.station:
            raise InputError(
                f"{files.export.name} holds logs, and a station's store is for curves. Leave out --station."
            )
        if model is None:
            raise InputError(
                f"{files.export.name} holds logs, which need a trained --model. Make one with 'turnout train'."
            )
        operations, trains = diagnose_logs(data, model)
        return _found(data, operations, write_log_diagnosis(data, model, operations, trains, out, options.language))
    history = read_curves(files.history, None, read) if files.history else None
    visits = read_maintenance(files.maintenance, read) if files.maintenance else None
    if files.station:
        return _diagnose_at_station(files, data, history, model, visits, out, flags)
    review = review_of(diagnose(data, history, model, visits, options))
    return _found(review.read, review.operations, write_review(review, out))


def _check_places(files: Files, out: Path, options: StationOptions) -> None:
    for name in OUTPUTS:
        protect_inputs(out / name, [*vars(files).values(), options.catalogue])
    if is_station(files.export):
        raise InputError(
            f"{files.export} is a station's store. Look at it with 'turnout serve', or add a file with --station."
        )
    for option, folder in (("--out", out), ("--station", files.station)):
        if folder and files.export.is_dir() and folder.resolve().is_relative_to(files.export.resolve()):
            raise InputError(
                f"{folder} lies inside {files.export}, so the results would be read as data next time. Choose another {option}."
            )


def _diagnose_at_station(
    files: Files,
    curves: Curves,
    history: Curves | None,
    model: "Model | None",
    visits: pd.DataFrame | None,
    out: Path,
    flags: Flags,
) -> str:
    from turnout_lib.station.register.adding import add_curves, add_maintenance
    from turnout_lib.station.register.judging import catch_up
    from turnout_lib.station.register.models import adopt_model
    from turnout_lib.station.report.stored import station_review
    from turnout_lib.station.upkeep import quoted, standing_of

    assert files.station
    # Whatever can refuse the command comes before the first change to the store.
    check_outputs(out, OUTPUTS)
    notifier = flags.notifier()
    if model:
        model.check(curves)
    if flags.options.catalogue:
        read_catalogue(flags.options.catalogue)
    made = [] if is_station(files.station) else [f"Made a new store in {files.station}."]
    with open_store(files.station, create=True) as store:
        combined_options(store, flags.options, flags.unset)
        if not flags.yes:
            _hold_if_unfit(store, history, notifier, is_history=True)
            _hold_if_unfit(store, curves, notifier)
        remember_options(store, flags.options, flags.unset)
        if history is not None:
            curves = fit_together(curves, history, None).curves  # for the history's notes
            add_curves(store, history, is_history=True)
        added = add_curves(store, curves)
        if files.maintenance and visits is not None:
            added = replace(added, curves=add_maintenance(store, added.curves, visits, files.maintenance.name))
        if files.model:
            adopt_model(store, files.model)
        catch_up(store)
        sent = _send(store, notifier)
        with store.reading():
            review = station_review(store, added)
            report = write_review(review, out, with_alarms=True)
            standing = (
                f"{counted(added.new, 'throw is|throws are')} new to {files.station}. {standing_of(store)} "
                f"To act on them: turnout serve {quoted(files.station)}"
            )
    return _found(review.read, review.operations, report, *made, standing, *sent)


def _hold_if_unfit(store: Store, curves: Curves | None, notifier: "Notifier | None", is_history: bool = False) -> None:
    from turnout_lib.station.register.adding import hold_curves
    from turnout_lib.station.register.fit import misfits
    from turnout_lib.station.upkeep import quoted

    if curves is not None and (reasons := misfits(store, curves, is_history)):
        number = hold_curves(store, curves, reasons, is_history=is_history)
        lines = [
            f"{curves.source} doesn't fit {store.folder}, so it is held, and nothing else has changed.",
            *(f"  {reason}" for reason in reasons),
            "If it is right, run this command again with --yes, or accept it on the page. "
            f"If not: turnout withdraw {quoted(store.folder)} {number}",
            *_send(store, notifier),
        ]
        raise InputError("\n".join(lines))


def _send(store: Store, notifier: "Notifier | None") -> list[str]:
    """Send the station's news, and return what to say of that."""
    if not notifier:
        return []
    count, failure = notifier.send(store)
    for pause in RETRY_PAUSES_S:
        if failure:
            time.sleep(pause)
            more, failure = notifier.send(store)
            count += more
    return [f"Notifications sent: {count:,}.", *([f"WARNING: {failure}"] if failure else [])]


def _found(read: Curves | Logs, operations: pd.DataFrame, report: Path, *more: str) -> str:
    counts = operations["status"].value_counts()
    origin = " (simulated)" if read.simulated else ""
    explained = f", {counts[EXPLAINED]:,} explained" if EXPLAINED in counts else ""
    flagged = f"{counted(counts.get(FAULT, 0), 'fault')}, {counted(counts.get(WARNING, 0), 'warning')}"
    found = f"{counted(len(operations), 'record')}{origin}: {flagged}{explained}."
    return "\n".join([found, *(f"  note: {note}" for note in read.notes), *more, f"Open {report}"])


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
    split: str = "machine",
) -> str:
    """Train on curves, logs or a station's findings, save the model as ``out``, and say how well it did."""
    from turnout_lib.station.model.file import save_model
    from turnout_lib.station.model.summary import describe
    from turnout_lib.station.model.training import train
    from turnout_lib.station.register.learning import labelled_curves

    protect_inputs(out, [file, labels, classes, maintenance, file / FILE_NAME])
    visits = read_maintenance(maintenance, read) if maintenance else None
    if is_station(file):
        with open_to_read(file) as store:
            found = labelled_curves(store)
            options = combined_options(store, options)
            visits = journal.visits(store) if visits is None else visits
        data: Curves | Logs = attach_labels(found, labels, read) if labels else found
    else:
        data = read_any(file, labels, read)
    if classes:
        if not isinstance(data, Logs):
            raise InputError(f"--classes describes the classes of logs, and {file.name} holds curves.")
        data = attach_classes(data, classes, read)
    model = train(data, method, options, seed, visits, split)
    save_model(model, out)
    return "\n".join([describe(model), *(f"  note: {note}" for note in data.notes), f"Saved {out}"])


def curves_for_book(path: Path) -> Path:
    """``path`` itself; or, for a station, a file of its labelled curves, written inside it."""
    if not is_station(path):
        return path
    from turnout_lib.station.register.learning import labelled_curves
    from turnout_lib.writers import write_curves

    with open_store(path) as store:
        file = path / "book" / f"{store.name}.parquet"
        file.parent.mkdir(PRIVATE_FOLDER, exist_ok=True)
        write_curves(labelled_curves(store), file)
    return file
