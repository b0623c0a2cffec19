"""A small station with known trouble, and the means to feed it to a store and to serve it."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from turnout_lib.simulate.history import simulate_history
from turnout_lib.station.register.adding import add_curves
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.store import open_store

NAMES = ["2#-J1", "2#-J2", "10#", "<b>岔&3</b>"]


class Season:
    """Twenty days of four machines, the first two being drives of one turnout.

    10# jams three times on day 14, and twice on day 18. The last machine jams twice on day 16.
    """

    def __init__(self):
        curves = simulate_history("S700K", 120, 4, incidents=0, seed=1702)
        meta = curves.meta.assign(label="")
        meta["turnout"] = meta["turnout"].map(dict(zip(sorted(set(meta["turnout"])), NAMES, strict=True)))
        meta.loc[meta["turnout"] == NAMES[1], "time"] = meta.loc[meta["turnout"] == NAMES[0], "time"].to_numpy()
        self.day = (meta["time"].dt.normalize() - meta["time"].min().normalize()).dt.days.to_numpy()
        values = [curve.copy() for curve in curves]
        for turnout, day, count in (("10#", 14, 3), (NAMES[3], 16, 2), ("10#", 18, 2)):
            for row in np.flatnonzero((meta["turnout"] == turnout) & (self.day == day))[1 : count + 1]:
                values[row] = self.jammed(values[row])
        self.curves = replace(curves, values=values, meta=meta)

    @staticmethod
    def jammed(curve):
        """Stopped just short of locking, as by a stone or by a test gauge."""
        level = np.median(curve)
        stopped = round(0.88 * np.flatnonzero(curve[0] > 0.8 * level)[-1])
        return np.hstack([curve[:, :stopped], np.full((1, 250), 2.2 * level), np.zeros((1, 3))])

    def days(self, first, last=None):
        return self.curves[(first <= self.day) & (self.day <= (first if last is None else last))]

    def time(self, day, hour=0):
        return self.curves.meta["time"].min().normalize() + pd.Timedelta(days=day, hours=hour)


@pytest.fixture(scope="session")
def season():
    return Season()


@pytest.fixture(scope="session")
def feed():
    def add(store, *files):
        for curves in files:
            added = add_curves(store, curves)
            catch_up(store)
        return added

    return add


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "station", create=True) as opened:
        yield opened


@pytest.fixture(scope="session")
def fortnight(season, feed, tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("fortnight"), create=True) as opened:
        feed(opened, season.days(0, 14))
    return opened.folder


@pytest.fixture
def jammed(fortnight, tmp_path):
    """A store that holds the season up to the day of the first jam."""
    with open_store(shutil.copytree(fortnight, tmp_path / "station")) as opened:
        yield opened


class Server:
    """``turnout serve`` in a process of its own."""

    def __init__(self, folder, *options):
        self.command = [sys.executable, "-m", "turnout_lib", "serve", folder, *options]
        self.port = 0
        self.start()

    def start(self):
        self.process = subprocess.Popen([*self.command, "--port", str(self.port)], stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().split()[-1]
        self.root, self.port, self.token = re.fullmatch(r"(http://127.0.0.1:(\d+))/\?token=(.+)", self.address).groups()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture(scope="module")
def serve():
    servers = []

    def start(folder, *options):
        servers.append(Server(folder, *options))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
