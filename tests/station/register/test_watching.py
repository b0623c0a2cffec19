"""What happens unattended: the watched folder, uploads and notifications."""

import json
import os
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from turnout_lib import InputError, ReadOptions, StationOptions
from turnout_lib.station import commands
from turnout_lib.station.commands import Files, Flags, diagnose_file
from turnout_lib.station.notify import Notifier
from turnout_lib.station.register import journal
from turnout_lib.station.register.imports import read_imports
from turnout_lib.station.register.settings import remember_options
from turnout_lib.station.register.store import FILE_NAME
from turnout_lib.station.register.worklist import read_alarms
from turnout_lib.station.serve import watching, worker
from turnout_lib.station.serve.worker import Worker
from turnout_lib.writers import write_curves

ME = journal.Signed()


@pytest.fixture
def inbox(tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "SETTLED_S", 0)
    monkeypatch.setattr(worker, "ADDING_S", 600)
    monkeypatch.setattr(worker, "RETRY_S", 0)
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


@pytest.fixture
def receiver():
    """A server on loopback. It keeps the ``messages`` that it takes, and turns away its next so many ``failures``."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.failures -= 1
            if server.failures < 0:
                server.messages.append(message)
            self.send_response(200 if server.failures < 0 else 500)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.messages, server.failures = [], 0
        server.address = f"json://me:sesame@127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def states(store):
    return {file["source"]: file["state"] for file in read_imports(store)}


def test_a_watch_takes_dated_subfolders_and_says_what_it_does_with_everything_else(jammed, season, inbox):
    write_curves(season.days(15), inbox / "2024-03" / "16" / "export.csv")
    write_curves(season.days(16), inbox / "West" / "export.csv")
    diagnose_file(Files(inbox / "West" / "export.csv"), inbox / "report", ReadOptions(), Flags())
    for name, text in {"notes.csv": "a,b\nx,y\n", "empty.csv": "", "plan.pdf": "%PDF", "~$export.xlsx": "x"}.items():
        (inbox / name).write_text(text, encoding="utf-8")
    said = []
    for _ in range(2):  # a restart takes nothing twice
        watcher = Worker(jammed.folder, inbox, ReadOptions(), say=said.append)
        watcher.work()
    assert list(states(jammed).items())[:3] == [
        ("notes.csv", "refused"), ("West/export.csv", "held"), ("2024-03/16/export.csv", "added"),
    ]  # fmt: skip
    assert len(read_imports(jammed)) == 4
    status = watcher.status(jammed)
    assert [file["name"] for file in status["passed_over"]] == ["plan.pdf", "report", "~$export.xlsx"]
    assert (status["held"], status["waiting"]) == (1, [{"name": "empty.csv", "reason": ["It is empty.", "文件为空。"]}])
    assert all(name in " ".join(said) for name in ("plan.pdf", "notes.csv", "West/export.csv"))


def test_a_locked_file_is_tried_again_and_a_lost_folder_stops_nothing_else(jammed, season, inbox, monkeypatch):
    write_curves(season.days(15), inbox / "export.csv")
    watcher = Worker(jammed.folder, inbox, ReadOptions())

    def locked(*arguments):
        raise PermissionError(13, "in use")

    with monkeypatch.context() as patch:
        patch.setattr(watching, "read_curves", locked)
        watcher.work()
    assert "in use" in watcher.status(jammed)["waiting"][0]["reason"][0]
    assert "export.csv" not in states(jammed)
    watcher.work()
    assert states(jammed)["export.csv"] == "added"

    shutil.rmtree(inbox)
    watcher.ask_to_retrain(ME)
    watcher.work()
    status = watcher.status(jammed)
    assert "can't be read" in status["watch_failure"][0]
    assert "two separate cases" in status["retrain_failure"][0]
    write_curves(season.days(16), inbox / "later.csv")
    watcher.work()
    assert (watcher.status(jammed)["watch_failure"], states(jammed)["later.csv"]) == (None, "added")


def test_a_withdrawn_file_does_not_come_back_by_itself(jammed, season, inbox):
    write_curves(season.days(15), file := inbox / "export.csv")
    watcher = Worker(jammed.folder, inbox, ReadOptions())
    watcher.work()
    with jammed.writing():
        journal.withdraw(jammed, 2, ME)
    watcher.work()
    os.utime(file, (0, 0))
    watcher.work()
    assert [file["state"] for file in read_imports(jammed)] == ["held", "withdrawn", "added"]
    assert jammed.value("SELECT count(*) FROM throws") == len(season.days(0, 14))


def test_small_files_are_judged_as_they_come_and_share_their_measurements(store, season, inbox, monkeypatch):
    monkeypatch.setattr(worker, "ADDING_S", 0)
    for row in range(3):
        write_curves(season.curves[row : row + 1], inbox / f"{row}.csv")
    watcher = Worker(store.folder, inbox, ReadOptions())
    for count in (1, 2, 3):
        watcher.work()
        assert [store.value(f"SELECT count(*) FROM {table}") for table in ("verdicts", "measures")] == [count, 1]


def test_uploads_in_one_tick_of_the_clock_keep_their_order(store, monkeypatch):
    monkeypatch.setattr(worker.time, "time_ns", lambda: 10**18)
    taker = Worker(store.folder, None, ReadOptions())
    folders = [taker.place_for_upload("export.csv").parent for _ in range(30)]
    assert folders == sorted(set(folders))


def test_each_new_or_returned_fault_is_sent_once(jammed, season, feed, receiver):
    notifier = Notifier([receiver.address])

    def news(*days):
        feed(jammed, season.days(*days))
        receiver.messages.clear()
        notifier.send(jammed)
        return [message["title"] for message in receiver.messages]

    (title,) = news(15)
    assert "10#" in title and "simulated" in title
    assert "Check first" in receiver.messages[0]["message"]
    assert news(15) == []
    remember_options(jammed, StationOptions(language="zh", fault_limit=0.31))  # which judges everything again
    (title,) = news(16, 17)
    assert "<b>岔&3</b>：" in title
    with jammed.writing():
        journal.acknowledge(jammed, int(read_alarms(jammed).query("turnout == '10#'")["alarm_id"].iloc[0]), ME)
    (title,) = news(18)
    assert "10#" in title and "再次出现" in title
    assert news(19) == []
    assert not any(b"sesame" in file.read_bytes() for file in jammed.folder.glob(f"{FILE_NAME}*"))


def test_a_failure_to_send_is_shown_and_tried_again(jammed, season, inbox, receiver, monkeypatch, tmp_path):
    monkeypatch.setattr(commands, "RETRY_PAUSES_S", (0,))
    write_curves(season.days(15), file := tmp_path / "export.csv")
    receiver.failures = 3
    said = diagnose_file(
        Files(file, station=jammed.folder), tmp_path / "out", ReadOptions(), Flags(notify=[receiver.address])
    )
    assert "could not be sent by JSON: 1." in said
    assert "sesame" not in said

    day = season.days(17)
    write_curves(replace(day, meta=day.meta.assign(station="West")), inbox / "west.csv")
    watcher = Worker(jammed.folder, inbox, ReadOptions(), Notifier([receiver.address]))
    watcher.work()
    assert "未能" in watcher.status(jammed)["notify_failure"][1]
    for _ in range(2):
        watcher.work()
    assert watcher.status(jammed)["notify_failure"] is None
    fault, held = (message["title"] for message in receiver.messages)
    assert "10#" in fault and "west.csv is held" in held


def test_an_address_that_cannot_be_used_is_refused_without_being_shown():
    with pytest.raises(InputError, match="isn't an address") as refusal:
        Notifier(["nosuchservice://me:sesame@127.0.0.1"])
    assert "sesame" not in str(refusal.value)
