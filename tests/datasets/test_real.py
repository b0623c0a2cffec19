import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pooch
import pytest

from turnout_lib import InputError
from turnout_lib.datasets import downloads
from turnout_lib.datasets.actuator import load_actuator, split_by_run
from turnout_lib.datasets.fra import cause_descriptions, load_fra, split_by_year
from turnout_lib.datasets.hydraulic import load_hydraulic, split_by_pressure


class FailsOnce(SimpleHTTPRequestHandler):
    failed = False

    def do_GET(self):
        if FailsOnce.failed:
            return super().do_GET()
        FailsOnce.failed = True
        return self.send_error(503)


def test_a_download_is_retried_checked_and_cached(tmp_path, monkeypatch):
    served = tmp_path / "site" / downloads._SOURCES["fra/"]
    served.mkdir(parents=True)
    for name in ("2010.txt", "2011.txt"):
        (served / name).write_bytes(b"reports")
    with HTTPServer(("127.0.0.1", 0), partial(FailsOnce, directory=tmp_path / "site")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.delenv("TURNOUT_DATA", raising=False)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(downloads, "RETRIES", 1)
        monkeypatch.setattr(downloads, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(
            downloads,
            "hashes",
            lambda: {"fra/2010.txt": hashlib.sha256(b"reports").hexdigest(), "fra/2011.txt": "0" * 64},
        )
        monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path / "cache")
        assert downloads.fetch("fra/2010.txt").read_bytes() == b"reports"
        with pytest.raises(InputError, match="does not match"):
            downloads.fetch("fra/2011.txt")
        server.shutdown()
    assert downloads.fetch("fra/2010.txt").read_bytes() == b"reports"


def test_actuator(real_data):
    curves = load_actuator()
    assert (len(curves), set(curves.lengths), len(set(curves.labels))) == (1945, {324}, 13)
    train, test = split_by_run(curves, unseen_load=40)
    assert (set(train.meta["load"]), set(test.meta["load"])) == ({20, -40}, {40})
    assert train.meta["run"].max() < test.meta["run"].min()


def test_fra(real_data):
    train, test = split_by_year(load_fra())
    assert set(train.labels) == set("EHMST")
    assert not set(train.texts) & set(test.texts)
    assert train.meta["label2"].isin(cause_descriptions()).mean() > 0.99


@pytest.mark.parametrize(("task", "classes"), [("valve", 4), ("pump", 3)])
def test_hydraulic(real_data, task, classes):
    train, test = split_by_pressure(load_hydraulic(task))
    assert (len(train), len(test), set(test.lengths), len(set(train.labels))) == (720, 729, {60}, classes)
    assert not set(train.meta["unit"]) & set(test.meta["unit"])
