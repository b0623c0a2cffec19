"""A station's store, on simulated throws.

    python -m benchmarks.station FOLDER          # a million throws: adding a day, a request, and each view in a browser
    python -m benchmarks.station FOLDER files    # 2,000 files of one throw each, as --watch takes them

The large store is made in FOLDER on the first run, which takes a few minutes. Each further run adds one more day to it.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from http.client import HTTPConnection
from itertools import pairwise
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import CDPSession, sync_playwright

from turnout_lib.curves.container import NORMAL, Curves
from turnout_lib.readers.options import ReadOptions
from turnout_lib.simulate.fleet import simulate_fleet
from turnout_lib.simulate.history import simulate_history
from turnout_lib.station.register.adding import add_curves
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.store import FILE_NAME, is_station, open_store
from turnout_lib.station.serve import watching
from turnout_lib.station.serve.worker import Worker
from turnout_lib.writers import write_curves

TURNOUTS = 200
THROWS_A_DAY = 14
DAYS = 360
FAULT_SHARE = 0.01
#: Each turnout's throws are drawn from those of one of so many simulated machines.
MACHINES = 20
FAULTS = {"jam mid-throw": 200, "hard locking": 200, "hard unlocking": 200}
VIEWS = [
    "home",
    "plan",
    "period",
    "turnouts",
    "throws",
    "turnout/7%23-J1",
    "throw/500000",
    "alarm/5",
    "label",
    "model",
    "data",
    "journal",
]
REPEATS = 3
REQUESTS = 200
#: The small files whose cost is measured, each as the median of the last few up to it. The others come in a backlog.
TIMED_FILES = (100, 1000, 2000)
FILES = TIMED_FILES[-1]
LAST_FEW = 5
TURNOUT = [sys.executable, "-m", "turnout_lib"]


def days(pool: Curves, first: int, count: int) -> Curves:
    """The station's throws on ``count`` days."""
    rng = np.random.default_rng(first)
    slot, turnout = np.divmod(np.arange(count * THROWS_A_DAY * TURNOUTS), TURNOUTS)
    is_fault = rng.random(len(slot)) < FAULT_SHARE
    kinds = [pool.meta["turnout"].factorize()[0], pool.meta["direction"] == "R-N", pool.labels != NORMAL]
    rows = np.zeros(len(slot), dtype=int)
    for (machine, back, faulty), members in pool.meta.groupby(kinds).indices.items():
        wanted = (turnout % MACHINES == machine) & (slot % 2 == back) & (is_fault == faulty)
        rows[wanted] = rng.choice(members, wanted.sum())
    seconds = (first + (slot + turnout // 2 / TURNOUTS) / THROWS_A_DAY) * 86_400
    curves = pool[rows]
    curves.meta = curves.meta.assign(
        turnout=[f"{number // 2 + 1}#-J{number % 2 + 1}" for number in turnout],
        time=pd.Timestamp("2024-01-01") + pd.to_timedelta(seconds.round(), unit="s"),
        operation_id=[f"{first}-{number}" for number in range(len(rows))],
        label="",
    )
    return curves


def fill(folder: Path, pool: Curves) -> None:
    """Add and judge all the days, as the commands would."""
    with open_store(folder / "station", create=True) as store:
        for first in range(0, DAYS, 30):
            add_curves(store, days(pool, first, 30))
        catch_up(store)


def add_a_day(folder: Path, pool: Curves) -> None:
    """Time ``turnout diagnose --station`` as a whole."""
    with open_store(folder / "station") as store:
        stored = store.value("SELECT count(*) FROM throws")
    write_curves(days(pool, stored // (TURNOUTS * THROWS_A_DAY), 1), file := folder / "day.csv")
    started = time.perf_counter()
    process = subprocess.Popen(
        [*TURNOUT, "diagnose", file, "--station", folder / "station", "--out", folder / "report"]
    )
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit("The command failed.")
    seconds = time.perf_counter() - started
    print(
        f"a day on {stored:,} throws: {seconds:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss // 1024} MB"
    )


def cpu_seconds(server_id: int, browser: CDPSession) -> float:
    """The server's time so far, and that of the page's own thread."""
    metrics = {metric["name"]: metric["value"] for metric in browser.send("Performance.getMetrics")["metrics"]}
    return sum(psutil.Process(server_id).cpu_times()[:2]) + metrics["TaskDuration"]


def time_a_request(address: str) -> None:
    """Ask for the server's status over one connection, as the page does."""
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    seconds = []
    for _ in range(REQUESTS):
        started = time.perf_counter()
        connection.request("GET", f"/api/status?{parts.query}")
        connection.getresponse().read()
        seconds.append(time.perf_counter() - started)
    print(f"a request: {1000 * median(seconds):.1f} ms")


def draw_views(folder: Path) -> None:
    """Time each view from the click to its last chart, with nothing kept from the view before."""
    draw = """async (view) => {
        const { refresh } = await import("serve/activity.js");
        history.replaceState(null, "", `#/${view}`);
        const started = performance.now();
        await refresh();
        await new Promise(requestAnimationFrame);
        return (performance.now() - started) / 1000;
    }"""
    with subprocess.Popen(
        [*TURNOUT, "serve", folder / "station", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(address := next(server.stdout or iter([])).split()[-1])
                time_a_request(address)
                browser = page.context.new_cdp_session(page)
                browser.send("Performance.enable", {"timeDomain": "threadTicks"})
                for view in VIEWS:
                    page.evaluate(draw, view)
                    before = cpu_seconds(server.pid, browser)
                    seconds = median(page.evaluate(draw, view) for _ in range(REPEATS))
                    used = (cpu_seconds(server.pid, browser) - before) / REPEATS
                    print(f"{view}: {seconds:.2f} s, {used:.2f} s of CPU")
        finally:
            server.kill()


def one_by_one(folder: Path) -> None:
    """Watch small files into a store, and set its size beside that of the same throws from one file."""
    watching.SETTLED_S = 0  # the files are whole as soon as they are there
    curves = simulate_history("ZYJ7", FILES // MACHINES, MACHINES)
    curves = curves[np.argsort(curves.meta["time"].to_numpy(), kind="stable")]
    with open_store(folder / "at once", create=True) as store:
        add_curves(store, curves)
        catch_up(store)
    with open_store(folder / "watched", create=True) as store:
        worker = Worker(store.folder, folder / "inbox", ReadOptions())

        def seconds_for(rows: range) -> float:
            """The processor time from the arrival of these files to their verdicts."""
            for row in rows:
                write_curves(curves[[row]], folder / "inbox" / f"{row:04}.csv")
            started = time.process_time()
            while store.value("SELECT count(*) FROM verdicts") < rows.stop:
                worker.work()
            return time.process_time() - started

        for first, last in pairwise((0, *TIMED_FILES)):
            backlog = range(first, last - LAST_FEW)
            in_backlog = seconds_for(backlog) / len(backlog)
            alone = median(seconds_for(range(row, row + 1)) for row in range(backlog.stop, last))
            print(
                f"file {last:,}: {1000 * alone:.0f} ms of CPU alone, {1000 * in_backlog:.0f} ms in a backlog",
                flush=True,
            )
    for name in ("watched", "at once"):
        print(f"{name}: {(folder / name / FILE_NAME).stat().st_size / 1e6:.1f} MB")


def main(folder: Path) -> None:
    """Fill the store if need be, and time it."""
    pool = simulate_fleet("S700K", {NORMAL: 4000} | FAULTS, MACHINES, severity=(0.4, 1))
    if not is_station(folder / "station"):
        with ProcessPoolExecutor(1) as apart:  # a command's peak memory would otherwise start at this process's
            apart.submit(fill, folder, pool).result()
    add_a_day(folder, pool)
    draw_views(folder)


if __name__ == "__main__":
    if sys.argv[2:] == ["files"]:
        Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=sys.argv[1]) as scratch:
            one_by_one(Path(scratch))
    else:
        main(Path(sys.argv[1]))
