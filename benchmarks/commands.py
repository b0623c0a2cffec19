"""The commands as a user runs them: start-up, a station's exports, a model, and the book."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil

from benchmarks.race import SEED, Row, fleet, timed
from turnout_lib.book.course.lab import copy_book
from turnout_lib.station.model.file import load_model, save_model
from turnout_lib.station.model.training import train
from turnout_lib.studies.comparisons.detector.data import fleet_with_faults
from turnout_lib.writers import csv_bytes, curve_table, write_curves

BARE_PARSE = "a bare pandas and NumPy parse"


def _turnout(*arguments: object, **environment: str) -> tuple[float, str]:
    """The command's seconds, and its peak memory."""
    began, peak, command = time.perf_counter(), 0, [sys.executable, "-m", "turnout_lib", *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | environment) as running:
        while running.poll() is None:
            peak = max(peak, running.memory_info().rss)
            time.sleep(0.01)
    if running.returncode:
        raise subprocess.CalledProcessError(running.returncode, command)
    return time.perf_counter() - began, f"{peak / 1e9:.2f} GB"


def start_up() -> Iterator[Row]:
    """Help, compiling, and one curve through a model that is already loaded."""
    yield Row("`turnout --help`", "", min(_turnout("--help")[0] for _ in range(5)))
    with TemporaryDirectory() as folder:
        write_curves(curves := fleet("ZYJ7", 300), file := Path(folder, "curves.csv"))
        first, second = (
            _turnout("train", file, "--out", Path(folder, "model"), NUMBA_CACHE_DIR=str(Path(folder, "compiled")))[0]
            for _ in range(2)
        )
        yield Row("`turnout train`, second run", "300 operations", second, "its first run, which compiles", first)
        save_model(train(curves), Path(folder, "model"))
        model, one = load_model(Path(folder, "model")), fleet("ZYJ7", 40, SEED + 1)
    seconds = [timed(partial(model.diagnose, one[[at]]))[0] for at in range(len(one))]
    yield Row("`Model.diagnose`", "one curve; the slowest of 40", max(seconds))


def bare_parse(file: Path) -> list[np.ndarray]:
    """The least that any program must do with the file: pandas reads the table, and NumPy each packed cell."""
    return [np.array(cell.split(","), dtype=float) for cell in pd.read_csv(file)["values"]]


def station() -> Iterator[Row]:
    """From a CSV file of three-phase throws, 3% of them faults, to the report."""
    for size in (1000, 10_000, 100_000):
        with TemporaryDirectory() as folder:
            write_curves(fleet_with_faults("ZYJ7", size // 200, SEED, size), file := Path(folder, "export.csv"))
            what = f"{size:,} throws, {file.stat().st_size / 1e6:.0f} MB"
            bare = timed(partial(bare_parse, file))[0] if size == 100_000 else None
            beside = BARE_PARSE if bare else ""
            diagnose = ("diagnose", file, "--out", Path(folder, "out"))
            if size == 1000:
                seconds, memory = _turnout(*diagnose, NUMBA_CACHE_DIR=str(Path(folder, "compiled")))
                yield Row("`turnout diagnose`, with nothing compiled yet", what, seconds, remark=memory)
            for command in (("inspect", file), diagnose):
                seconds, memory = _turnout(*command)
                yield Row(f"`turnout {command[0]}`", what, seconds, beside, bare, memory)


def _best_of_three(*arguments: object) -> float:
    return min(_turnout(*arguments)[0] for _ in range(3))


def small_files() -> Iterator[Row]:
    """A folder with a file for each throw, as some monitors write them."""
    table = curve_table(fleet_with_faults("ZYJ7", 20, SEED, 2000))
    with TemporaryDirectory() as folder:
        (together := Path(folder, "export.csv")).write_bytes(csv_bytes(table))
        (apart := Path(folder, "export")).mkdir()
        for name, rows in table.groupby("operation_id"):
            (apart / f"{name}.csv").write_bytes(csv_bytes(rows))
        many, one = (_best_of_three("diagnose", path, "--out", Path(folder, "out")) for path in (apart, together))
    what = "2,000 files of one three-phase throw"
    yield Row("`turnout diagnose`", what, many, "the same in one file", one, f"{many / one:.1f} times as long")


def one_channel() -> Iterator[Row]:
    """Power curves. They take less parsing than three phases, so the diagnosis itself is more of the time."""
    with TemporaryDirectory() as folder:
        write_curves(fleet_with_faults("S700K", 500, SEED, 100_000), file := Path(folder, "export.csv"))
        what = f"100,000 one-channel throws, {file.stat().st_size / 1e6:.0f} MB"
        bare = timed(partial(bare_parse, file))[0]
        seconds = _best_of_three("diagnose", file, "--out", Path(folder, "out"))
    yield Row("`turnout diagnose`", what, seconds, BARE_PARSE, bare, f"{seconds / bare:.1f} times as long")


def model() -> Iterator[Row]:
    """Training on a station's labelled throws, and then a day of other throws with that model and without."""
    with TemporaryDirectory() as folder:
        write_curves(fleet_with_faults("ZYJ7", 45, SEED, 9000), labelled := Path(folder, "labelled.csv"))
        day = curve_table(fleet_with_faults("ZYJ7", 45, SEED + 1, 600)).drop(columns=["label", "from_s", "to_s"])
        (today := Path(folder, "day.csv")).write_bytes(csv_bytes(day))
        saved = Path(folder, "model")
        yield Row("`turnout train`", "9,000 three-phase throws", _best_of_three("train", labelled, "--out", saved))
        diagnose = ("diagnose", today, "--out", Path(folder, "out"))
        seconds = _best_of_three(*diagnose, "--model", saved)
        yield Row("`turnout diagnose --model`", "600 throws", seconds, "without the model", _best_of_three(*diagnose))


def book() -> Iterator[Row]:
    """Builds from nothing, and rebuilds."""
    with TemporaryDirectory() as folder:
        copy_book(source := Path(folder, "book"))

        def build(*options: object, afresh: bool = False) -> float:
            if afresh:
                shutil.rmtree(Path(folder, "out"), ignore_errors=True)
            return _turnout("build", "--book", source, "--out", Path(folder, "out"), *options)[0]

        yield Row("Quick build", "all chapters", build("--quick"))
        yield Row("Full build", "all chapters", build(afresh=True))
        yield Row("Rebuild", "nothing changed", build())
        with (source / "chapters" / "masked-autoencoder.md").open("a", encoding="utf-8") as chapter:
            chapter.write("\nAn edit.\n")
        yield Row("Rebuild", "one paper's chapter edited", build())
