"""The review page: a real browser, the real server and a real store."""

import http.client
import json
import time

import pytest
from playwright.sync_api import expect

from turnout_lib.readers.text import MAX_FILE_BYTES
from turnout_lib.station.register import journal
from turnout_lib.station.register.store import open_store
from turnout_lib.writers import write_curves

ODD_NAME = "<b>岔&3</b>"
expect.set_options(timeout=60_000)


@pytest.fixture
def open_page(browser):
    """Open a server's page. An error in its script, or a request to anywhere else, fails the test."""
    problems, contexts = [], []

    def open_it(server, width=1280):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("request", lambda request: request.url.startswith(server.root) or problems.append(request.url))
        page.goto(server.address)
        return page

    yield open_it
    for context in contexts:
        context.close()
    assert not problems


def settle(page):
    page.wait_for_selector("body[data-busy=false] main[aria-busy=false]")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_a_week_of_mornings_with_a_kill_in_the_middle(serve, open_page, jammed, season, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    server = serve(jammed.folder, "--watch", inbox)
    page = open_page(server)
    card = page.locator(".card.fault").first
    expect(card).to_contain_text("10#")
    expect(card).to_contain_text("3 throws")
    expect(card.locator("dd.check_first")).not_to_be_empty()
    expect(card.locator("canvas")).to_be_visible()
    assert "token" not in page.url

    press(card, "Acknowledge")
    expect(card.locator(".badge.state")).to_have_text("acknowledged")
    press(page, "Undo")
    expect(card.locator(".badge.state")).to_have_count(0)

    # The server dies with a finding half typed. Nothing typed is lost, and the same page saves it after a restart.
    press(card, "Record what was found")
    page.select_option("[name=what_found]", label="another fault…")
    page.fill("[name=fault_name]", "Stone <i>")
    page.fill("[name=remark]", "道砟 between blade and rail")
    server.kill()
    press(page, "Save")
    expect(page.locator("dialog .problem")).to_contain_text("may not have been saved")
    write_curves(season.days(15, 17), inbox / "while it was down.csv")
    server.start()
    press(page, "Save")
    expect(page.locator(".card.fault")).to_contain_text([ODD_NAME])
    expect(page.locator(".card", has_text="10#").and_(page.locator(".fault"))).to_have_count(0)

    write_curves(season.days(17, 19), tmp_path / "第三周.csv")
    (tmp_path / "notes.csv").write_text("a,b\nx,y\n")
    page.get_by_role("link", name="Data").click()
    page.set_input_files("[type=file]", [tmp_path / "notes.csv", tmp_path / "第三周.csv"])
    expect(page.locator(".import").first).to_contain_text(f"{len(season.days(18, 19))} new of")
    expect(page.locator(".import.failed .problem")).to_contain_text("notes.csv")
    settle(page)
    page.get_by_role("link", name="Alarms", exact=True).click()
    again = page.locator(".card", has_text="It has come back")
    expect(again).to_contain_text("10#")

    # The station's own name is offered, in whatever spelling it is typed; and two cases are enough to retrain on.
    press(page.locator(".card.fault", has_text=ODD_NAME), "Record what was found")
    page.select_option("[name=what_found]", label="another fault…")
    page.fill("[name=fault_name]", "stone <I>")
    press(page, "Save")
    page.get_by_role("link", name="Models").click()
    expect(page.locator("main")).to_contain_text("Stone <i>: 5 throws of 2 machines")
    settle(page)
    press(page, "Retrain from the findings")
    expect(page.locator(".model").first).to_contain_text("Faults named rightly", timeout=300_000)
    expect(page.locator(".model").first).to_contain_text("in use")

    server.kill()
    expect(page.locator("#activity")).to_contain_text("isn't answering")
    with open_store(jammed.folder) as after:
        notes = journal.entries(after).query("action == 'finding'")["note"]
        assert notes.tolist() == ["", "道砟 between blade and rail"]
        assert after.value("SELECT count(*) FROM throws") == len(season.curves)


@pytest.fixture(scope="module")
def server(serve, season, feed, tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("station"), create=True) as store:
        feed(store, season.curves)
    return serve(store.folder)


def test_on_a_phone_in_chinese_every_point_opens_its_throw(server, open_page, season):
    page = open_page(server, width=375)
    press(page, "中文")
    page.get_by_role("link", name="道岔", exact=True).click()
    page.locator("#turnouts td.turnout", has_text="2#-J1").click()
    expect(page.locator("#trend canvas")).to_be_in_viewport()
    x, y = page.evaluate("[...plots].find((plot) => plot.positions).positions()[0]")
    page.locator("#trend .u-over").click(position={"x": x, "y": y})
    first = season.curves.meta.query("turnout == '2#-J1'")["time"].min()
    expect(page.locator("h2").first).to_contain_text(f"{first} · 定→反")
    expect(page.locator(".drive")).to_contain_text("2#-J2")

    edges = page.locator("#curve .u-over").bounding_box()
    page.mouse.move(edges["x"] + 0.4 * edges["width"], edges["y"] + 50)
    page.mouse.down()
    page.mouse.move(edges["x"] + 0.6 * edges["width"], edges["y"] + 50, steps=3)
    page.mouse.up()
    start, end = map(float, page.locator("#curve .uplot").get_attribute("data-seconds").split(","))
    assert start / end == pytest.approx(0.4 / 0.6, abs=0.02)
    for view in ("throw/1", "turnout/10%23", "alarm/1", "home", "throws", "label", "model", "data", "journal"):
        page.goto(f"{server.root}/?view={view}#/{view}")
        settle(page)
        assert page.evaluate("[document.documentElement.lang, document.documentElement.scrollWidth]") == ["zh", 375]


def test_like_throws_are_labelled_at_once_and_a_test_window_is_logged(server, open_page, season):
    page = open_page(server)
    page.locator(".card.fault .sketch").first.click()
    press(page, "Label like throws")
    expect(page.locator(".offer")).to_have_count(7)
    press(page, "Tick all")
    page.locator(".offer input").last.uncheck()
    press(page, "Label 6 throws")
    page.select_option("[name=what_found]", index=1)
    press(page, "Save")
    page.get_by_role("link", name="Journal").click()
    expect(page.locator(".entry")).to_contain_text("(6 throws)")
    press(page.locator(".entry"), "Undo")
    expect(page.locator(".entry.undone")).to_have_count(1)

    page.get_by_role("link", name="Alarms", exact=True).click()
    page.locator(".card.fault").get_by_role("link", name=ODD_NAME).click()
    expect(page.locator("h2 .badge").first).to_have_text("fault")
    press(page, "Log a visit")
    page.select_option("[name=what_done]", "tested")
    page.fill("[name=time]", f"{season.time(16, 1):%Y-%m-%dT%H:%M}")
    page.fill("[name=until]", f"{season.time(15):%Y-%m-%dT%H:%M}")
    press(page, "Save")
    expect(page.locator("dialog .problem")).to_contain_text("must end after it begins")
    page.fill("[name=until]", f"{season.time(16, 22):%Y-%m-%dT%H:%M}")
    press(page, "Save")
    expect(page.locator(".card.fault")).to_have_count(0)
    press(page.locator(".visit"), "Undo")
    expect(page.locator(".card.fault")).to_have_count(1)


def request(server, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET" if body is None else "POST", path, body, named)
    response = connection.getresponse()
    return response.status, response.read().decode()


def test_only_the_page_itself_with_its_token_may_read_or_write(server):
    token = {"Authorization": f"token {server.token}"}
    cookie = {"Cookie": f"turnout-{server.port}={server.token}"}
    closing = json.dumps({"alarm": 1})
    for path in ("/", "/api/overview", "/export/curves.csv", "/?token=", "/?token=%E5%B2%94"):
        assert request(server, path)[0] == 403
    assert request(server, "/api/overview", **token)[0] == 200
    assert request(server, "/api/overview", Host="rebound.invalid", **token)[0] == 403
    assert request(server, "/api/overview", Sec_Fetch_Site="same-site", **cookie)[0] == 403
    assert request(server, "/api/close", closing, **cookie)[0] == 403
    assert request(server, "/api/close", closing, Origin="http://127.0.0.1:1", **cookie)[0] == 403
    assert "closed" not in json.loads(request(server, "/api/overview", **token)[1])["alarms"]["state"]["values"]


@pytest.mark.parametrize(
    ("path", "body", "headers", "said"),
    [
        ("/api/upload?name=big.csv", "", {"Content_Length": MAX_FILE_BYTES + 1}, "over the limit"),
        ("/api/upload?name=..", "x", {}, "can't be a file's name"),
        ("/api/close", "{", {}, "isn't JSON"),
        ("/api/close", '{"alarm": 999}', {}, "no alarm 999"),
        ("/api/finding", '{"alarm": 1, "name": "Unknown"}', {}, "doesn't say what was found"),
        ("/api/label", '{"throws": [1, 99999], "name": "ice"}', {}, "throws of this station"),
        ("/api/visit", '{"turnout": "x", "kind": "greased", "time": "2024-01-01T00:00"}', {}, "no turnout x"),
        ("/api/throw?id=one", None, {}, "valid integer"),
    ],
)
def test_a_bad_request_is_told_why(server, path, body, headers, said):
    status, answer = request(server, path, body, Authorization=f"token {server.token}", **headers)
    assert (status, said in answer) == (400, True)


def test_an_upload_that_was_accepted_outlives_a_kill(serve, season, tmp_path):
    write_curves(season.days(0, 9), file := tmp_path / "export.csv")
    (folder := tmp_path / "new station").mkdir()
    server = serve(folder)
    token = {"Authorization": f"token {server.token}"}
    assert request(server, "/api/overview", **token)[0] == 200
    assert request(server, "/api/upload?name=../export.csv", file.read_bytes(), **token)[0] == 200
    server.kill()
    server.start()
    while (status := json.loads(request(server, "/api/status", **token)[1]))["busy"]:
        assert not status["failure"]
        time.sleep(0.1)
    assert len(request(server, "/export/operations.csv", **token)[1].splitlines()) == len(season.days(0, 9)) + 1
