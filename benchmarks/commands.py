"""The commands as a user runs them: start-up, a station's file at three sizes, and the book."""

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
from turnout_lib.studies.comparisons.alarm_data import fleet_with_faults
from turnout_lib.writers import write_curves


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
            beside = "a bare pandas and NumPy parse" if bare else ""
            diagnose = ("diagnose", file, "--out", Path(folder, "out"))
            if size == 1000:
                seconds, memory = _turnout(*diagnose, NUMBA_CACHE_DIR=str(Path(folder, "compiled")))
                yield Row("`turnout diagnose`, with nothing compiled yet", what, seconds, remark=memory)
            for command in (("inspect", file), diagnose):
                seconds, memory = _turnout(*command)
                yield Row(f"`turnout {command[0]}`", what, seconds, beside, bare, memory)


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
