"""The real server, without a browser: who may ask it, what it refuses, and what it writes."""

import http.client
import json
import os
import socket
import time
from dataclasses import replace
from urllib.parse import quote

import pytest

from turnout_lib import InputError, ReadOptions, StationOptions
from turnout_lib.readers.text import MAX_FILE_BYTES
from turnout_lib.station.commands import Flags
from turnout_lib.station.register import journal
from turnout_lib.station.register.imports import read_imports
from turnout_lib.station.register.settings import options_of
from turnout_lib.station.register.store import open_store
from turnout_lib.station.register.worklist import read_alarms
from turnout_lib.station.serve import server as server_module
from turnout_lib.writers import write_curves


@pytest.fixture(scope="module")
def folder(season, feed, tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("station"), create=True) as store:
        feed(store, season.days(0, 16))
    return store.folder


@pytest.fixture(scope="module")
def server(serve, folder):
    return serve(folder)


def request(server, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, body, named)
    response = connection.getresponse()
    response.text = response.read().decode(errors="replace")
    return response


def ask(server, path, body=None, **headers):
    body = json.dumps(body) if isinstance(body, dict) else body
    return request(server, path, body, Authorization=f"token {server.token}", **headers)


def settled(server):
    while (status := json.loads(ask(server, "/api/status").text))["busy"]:
        assert not status["failure"]
        time.sleep(0.1)
    return status


def test_only_the_page_itself_with_its_token_may_read_or_write(server, folder):
    cookie = {"Cookie": f"turnout-{server.port}={server.token}"}
    withdrawal = json.dumps({"file": 1})
    for path in ("/", "/api/overview", "/export/curves.csv", "/?token=", "/?token=%E5%B2%94"):
        assert request(server, path).status == 403
    assert ask(server, "/api/overview").status == 200
    assert ask(server, "/api/overview", Host="rebound.invalid").status == 403
    assert request(server, "/api/overview", Sec_Fetch_Site="same-site", **cookie).status == 403
    assert request(server, "/api/withdraw", withdrawal, **cookie).status == 403
    assert request(server, "/api/withdraw", withdrawal, Origin="http://127.0.0.1:1", **cookie).status == 403
    with open_store(folder) as store:
        assert "withdraw" not in journal.entries(store)["action"].tolist()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_only_its_owner_can_read_the_token(server, folder):
    assert (folder / "token").read_text() == server.token
    assert (folder / "token").stat().st_mode & 0o777 == 0o600
    assert len(server.token) >= 40


def test_every_answer_has_the_security_headers(server):
    page = request(server, f"/?token={server.token}")
    assert {"httponly", "samesite=strict"} <= set(page.getheader("Set-Cookie").lower().split("; "))
    others = [ask(server, path) for path in ("/api/status", "/export/alarms.csv", "/api/throw", "/nowhere")]
    for answer in (page, request(server, "/"), *others):
        assert "frame-ancestors 'none'" in answer.getheader("Content-Security-Policy")
        assert answer.getheader("Cross-Origin-Resource-Policy") == "same-origin"
        assert answer.getheader("Referrer-Policy") == "same-origin"
        assert answer.getheader("X-Content-Type-Options") == "nosniff"
        assert answer.getheader("Cache-Control") == "no-store"


@pytest.mark.parametrize(
    ("path", "body", "english", "chinese"),
    [
        ("/api/upload?name=..", "x", "can't be a file's name", "不能用作文件名"),
        (f"/api/upload?name={quote(90 * '岔')}", "x", "can't be a file's name", "不能用作文件名"),
        ("/api/close", "{", "isn't JSON", "不是 JSON"),
        ("/api/close", {}, "alarm: Field required", "报警编号未填写"),
        ("/api/close", {"alarm": 999}, "no alarm 999", "没有 999 号报警"),
        ("/api/close", {"alarm": 1, "throws": 0}, "Look at it again", "请重新查看"),
        ("/api/finding", {"alarm": 1, "name": "Unknown"}, "doesn't say what was found", "请填写故障名称"),
        ("/api/finding", {"alarm": 1, "name": "Replaced"}, "needs its time", "需要填写时间"),
        ("/api/label", {"throws": [1, 99999], "name": "ice"}, "throws of this station", "本站的动作"),
        ("/api/visit", {"turnout": "x", "kind": "greased", "time": "2024-01-01T00:00"}, "no turnout x", "没有道岔 x"),
        ("/api/visit", {"kind": "greased", "time": "0224-01-01T00:00"}, "time: ", "时间超出允许范围"),
        ("/api/withdraw", {"file": 99}, "no file 99", "没有 99 号文件"),
        ("/api/accept", {"file": 1}, "neither held nor withdrawn", "未被暂扣"),
        ("/api/throw?id=one", None, "valid integer", "必须是整数"),
    ],
)
def test_a_bad_request_is_told_why_in_both_languages(server, path, body, english, chinese):
    answer = ask(server, path, body)
    said = json.loads(answer.text)["error"]
    assert (answer.status, english in said[0], chinese in said[1]) == (400, True, True)


def test_an_upload_over_the_limit_is_refused_before_it_is_read(server):
    assert "over the limit" in ask(server, "/api/upload?name=big.csv", "", Content_Length=MAX_FILE_BYTES + 1).text


def test_a_table_comes_in_the_language_of_the_page(server):
    english, chinese = (ask(server, f"/export/alarms.csv?language={language}").text for language in ("en", "zh"))
    assert ("平时" in chinese or "通常" in chinese, "usually" in english, "usually" in chinese) == (True, True, False)


def test_a_replacement_is_a_visit_and_one_undo_takes_back_the_whole_form(server, folder, season):
    with open_store(folder) as store:
        alarm = int(read_alarms(store).query("turnout == '10#'")["alarm_id"].iloc[0])
        form = {"alarm": alarm, "name": "更换转辙机", "time": str(season.time(15, 12)), "close": True}
        entries = json.loads(ask(server, "/api/finding", form).text)["entries"]
        assert journal.visits(store)[["turnout", "kind"]].to_numpy().tolist() == [["10#", "replaced"]]
        assert json.loads(ask(server, "/api/overview").text)["finding_names"]["station"] == []
        assert ask(server, "/api/undo", {"entries": entries}).status == 200
        settled(server)
        assert journal.visits(store).empty
        assert read_alarms(store).set_index("alarm_id").at[alarm, "state"] == "open"


def test_an_upload_outlives_a_kill_is_held_if_it_does_not_fit_and_can_come_out_again(serve, season, tmp_path):
    def throws():
        settled(server)
        return len(ask(server, "/export/operations.csv").text.splitlines()) - 1

    days = season.days(0, 5)
    write_curves(days, file := tmp_path / "export.csv")
    (folder := tmp_path / "new station").mkdir()
    server = serve(folder)
    assert ask(server, "/api/overview").status == 200
    assert ask(server, f"/api/upload?name=../{quote('三月　导出.csv')}", file.read_bytes()).status == 200
    server.kill()
    server.start()
    assert throws() == len(days)

    day = season.days(6)
    write_curves(replace(day, meta=day.meta.assign(station="West")), file)
    ask(server, "/api/upload?name=west.csv", file.read_bytes())
    assert (settled(server)["held"], throws()) == (1, len(days))
    ask(server, "/api/accept", {"file": 2})
    assert throws() == len(days) + len(day)
    withdrawal = json.loads(ask(server, "/api/withdraw", {"file": 1}).text)
    assert throws() == len(day)
    ask(server, "/api/undo", withdrawal)
    assert throws() == len(days) + len(day)
    with open_store(folder) as store:
        assert [file["source"] for file in read_imports(store)] == ["west.csv", "三月　导出.csv"]


def test_a_second_server_is_refused_and_saves_no_setting(server, folder):
    with pytest.raises(InputError, match="being served already"):
        server_module.serve(folder, 0, None, ReadOptions(), Flags(StationOptions(sigmas=9)), print)
    with open_store(folder) as store:
        assert options_of(store) == StationOptions()


def test_a_reserved_port_is_passed_over_and_answers_are_sent_at_once(monkeypatch):
    create_server = socket.create_server

    def reserving(address):
        if address[1] == server_module.USUAL_PORT:
            raise OSError(10013, "An attempt was made to access a socket in a way forbidden by its access permissions")
        return create_server(address)

    monkeypatch.setattr(socket, "create_server", reserving)
    with pytest.raises(InputError, match="reserved"):
        server_module._listening(server_module.USUAL_PORT)
    listener = server_module._listening(None)
    with listener, socket.create_connection(listener.getsockname()), listener.accept()[0] as connection:
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
