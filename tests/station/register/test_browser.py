"""The review page: a real browser, the real server and a real store."""

import re
import shutil
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from turnout_lib import save_model, train
from turnout_lib.simulate.history import simulate_history
from turnout_lib.station.register import journal
from turnout_lib.station.register.judging import catch_up
from turnout_lib.station.register.models import adopt_model
from turnout_lib.station.register.store import open_store
from turnout_lib.writers import write_curves

ODD_NAME = "<b>岔&3</b>"
VIEWS = [
    "home",
    "plan",
    "stations",
    "period",
    "turnouts",
    "throws",
    "label",
    "model",
    "data",
    "journal",
    "alarm/1",
    "turnout/10%23",
    "throw/1",
]
expect.set_options(timeout=30_000)


@pytest.fixture
def open_page(browser):
    """Open a server's page. An error in its script, or a request to anywhere else, fails the test."""
    problems, contexts = [], []

    def open_it(server, width=1280):
        contexts.append(browser.new_context(viewport={"width": width, "height": 740}))
        page = contexts[-1].new_page()
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on(
            "request", lambda request: request.url.startswith((server.root, "data:")) or problems.append(request.url)
        )
        page.goto(server.address)
        settle(page)
        return page

    yield open_it
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture(scope="module")
def whole_season(season, feed, tmp_path_factory):
    with open_store(tmp_path_factory.mktemp("season"), create=True) as store:
        feed(store, season.days(0, 17), season.days(18, 19))
    return store.folder


@pytest.fixture(scope="module")
def shared_server(serve, whole_season, tmp_path_factory):
    return serve(shutil.copytree(whole_season, tmp_path_factory.mktemp("served") / "station"))


@pytest.fixture
def server(shared_server):
    """The whole season, in which 10# and the oddly named turnout each have a jam. What a test writes is undone after it."""
    yield shared_server
    with open_store(shared_server.command[4]) as store:
        with store.writing():
            for entry in journal.entries(store).query("undone_by.isna() and action != 'undo'")["entry"].tolist():
                journal.undo(store, entry, journal.Signed())
        catch_up(store)


def settle(page):
    page.wait_for_selector("body[data-busy=false] main[aria-busy=false]")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def show(page, view):
    page.evaluate("(view) => { document.querySelector('.view').id = 'left'; location.hash = `#/${view}`; }", view)
    page.wait_for_selector("main[aria-busy=false] .view:not(#left)")


def record(page, card, outcome=None, name=None):
    press(card, "Record what was found")
    page.select_option("[name=what_found]", label=outcome or "another fault…")
    if name:
        page.fill("[name=fault_name]", name)


def card_of(page, turnout):
    return page.locator(".card.fault", has=page.get_by_role("link", name=turnout, exact=True))


def test_a_week_of_mornings_with_a_kill_in_the_middle(serve, open_page, jammed, season, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    server = serve(jammed.folder, "--watch", inbox)
    page = open_page(server)
    card = card_of(page, "10#")
    expect(card).to_contain_text("3 throws")
    expect(card.locator("dd.check_first")).not_to_be_empty()
    expect(card.locator("canvas")).to_be_visible()
    assert "token" not in page.url

    # The server dies with a finding half typed. Nothing typed is lost, and the same page saves it after a restart.
    record(page, card, name="Stone <i>")
    page.fill("[name=remark]", "道砟 between blade and rail")
    server.kill()
    press(page, "Save")
    expect(page.locator("dialog .problem")).to_contain_text("may not have been saved")
    expect(page.locator("#activity")).to_contain_text("isn't answering")
    server.start()
    press(page, "Save")
    expect(card).to_have_count(0)

    # A view that was opened while the server was away opens when it is back.
    server.kill()
    page.get_by_role("link", name="Journal").click()
    expect(page.locator("main")).to_contain_text("when the server answers")
    server.start()
    expect(page.locator(".entry q")).to_have_text("道砟 between blade and rail")
    expect(page.locator("#activity")).not_to_contain_text("isn't answering")

    # A new alarm shows while the cursor is in the search box, which keeps its text and the cursor.
    show(page, "home")
    page.locator("[type=search]").press_sequentially("fau")
    write_curves(season.days(15, 17), inbox / "next days.csv")
    expect(card_of(page, ODD_NAME)).to_contain_text("from the last file")
    page.keyboard.type("lt")
    expect(page.locator("[type=search]")).to_have_value("fault")

    # And with the cursor in the filter.
    page.fill("[type=search]", "")
    page.focus("#alarms select")
    write_curves(season.days(17, 19), inbox / "last days.csv")
    expect(card).to_contain_text("It has come back")
    expect(page.locator("#alarms select")).to_be_focused()
    expect(card_of(page, ODD_NAME)).not_to_contain_text("from the last file")

    # The station's own name is found in whatever spelling it is typed.
    record(page, card_of(page, ODD_NAME), name="stone <I>")
    press(page, "Save")
    expect(card_of(page, ODD_NAME)).to_have_count(0)
    show(page, "model")
    expect(page.locator("main")).to_contain_text("Stone <i>: 5 throws of 2 machines")

    show(page, "period")
    expect(page.locator("#totals td.closed_count")).to_have_text("2")
    expect(page.locator("#found")).to_contain_text("Stone <i> × 2")
    expect(page.locator("#repeats tbody tr", has_text="10#").locator(".came_back")).to_have_text("1")

    shutil.rmtree(inbox)
    expect(page.locator("#troubles")).to_contain_text("inbox")
    expect(page.locator("#troubles")).to_contain_text("No throw has come in since 2024")
    server.kill()


def test_a_double_click_closes_one_alarm_and_the_message_names_it(server, open_page):
    page = open_page(server)
    first, second = page.locator(".card.fault h4 a").all_inner_texts()
    number = page.locator(".card").first.get_attribute("data-alarm")
    # The second click is sent as soon as the next card has moved under the pointer, however slow this computer is.
    page.evaluate(
        """() => new Promise((resolve) => {
            const close = () => document.querySelector(".card [data-writes^=close]");
            const clicked = close();
            new MutationObserver(() => {
                if (close().dataset.writes === clicked.dataset.writes) return;
                setTimeout(() => resolve(close().click()), 400);
            }).observe(document.querySelector("main"), {childList: true});
            clicked.click();
            clicked.click();
        })"""
    )
    settle(page)
    expect(page.locator("#activity")).to_contain_text(f"Closed: {first} · Alarm {number}.")
    assert page.locator(".card.fault h4 a").all_inner_texts() == [second]
    press(page, "Undo")
    expect(page.locator(".card.fault h4 a")).to_have_text([first, second])


def test_a_form_that_was_open_while_more_throws_came_says_so_and_a_failure_to_notify_shows(
    serve, open_page, jammed, season, feed
):
    class Failing(BaseHTTPRequestHandler):
        def do_POST(self):
            self.send_error(503)

    with HTTPServer(("127.0.0.1", 0), Failing) as hook:
        Thread(target=hook.serve_forever, daemon=True).start()
        page = open_page(server := serve(jammed.folder, "--notify", f"json://127.0.0.1:{hook.server_port}/"))
        expect(page.locator("#troubles")).to_contain_text("could not be sent")
        record(page, card_of(page, "10#"), "no fault found")
        feed(jammed, season.days(15, 19))
        press(page, "Save")
        expect(page.locator("dialog .problem")).not_to_be_empty()
        expect(page.locator("dialog")).to_contain_text("5 throws")
        press(page, "Save")
        expect(card_of(page, "10#")).to_have_count(0)
        server.kill()
        hook.shutdown()


def test_an_acknowledged_card_stays_where_it_was_until_the_view_is_left(server, open_page):
    page = open_page(server)
    names = page.locator(".card.fault h4 a")
    order = names.all_inner_texts()
    press(card_of(page, order[0]), "Acknowledge")
    expect(card_of(page, order[0]).locator(".badge.state")).to_have_text("acknowledged")
    settle(page)
    assert names.all_inner_texts() == order
    page.reload()
    expect(names).to_have_text(order[::-1])
    show(page, "turnouts")
    assert page.locator("#turnouts td.turnout").all_inner_texts()[:2] == order[::-1]


def test_on_a_phone_in_chinese_every_view_fits_and_speaks_chinese(server, open_page, season):
    page = open_page(server, width=360)
    expect(page.locator(".card h4").first).to_be_in_viewport()
    expect(page.locator(".card .check_first").first).to_be_in_viewport()
    press(page, "中文")
    page.wait_for_selector("html[lang=zh]")
    page.reload()
    settle(page)
    for view in VIEWS[::-1]:
        show(page, view)
        assert page.evaluate("[document.documentElement.lang, document.documentElement.scrollWidth]") == ["zh", 360]
        labels = " ".join(page.locator("main :is(h2, th, dt, button, option)").all_text_contents())
        assert not re.search(r"[a-z]{3}|NaN", labels), view

    show(page, "turnout/2%23-J1")
    first_mark = "({plot}) => ({x: plot.valToPos(plot.data[0][0], 'x'), y: plot.valToPos(plot.data[1][0], 'y')})"
    page.locator("#trend .u-over").click(position=page.locator("#trend .chart").evaluate(first_mark))
    first = season.curves.meta.query("turnout == '2#-J1'")["time"].min()
    expect(page.locator("h2").first).to_contain_text(f"{first} · 定→反")
    expect(page.locator(".drive")).to_contain_text("2#-J2")

    show(page, "turnout/10%23")
    press(page, "登记检修")
    page.select_option("[name=what_done]", "tested")
    press(page, "保存")
    expect(page.locator("dialog .problem")).to_have_text("请填写“结束时间”。")
    page.fill("[name=until]", "2020-01-01T00:00")
    press(page, "保存")
    expect(page.locator("dialog .problem")).to_contain_text("结束时间必须晚于")
    press(page, "取消")

    show(page, "data")
    with page.expect_download() as download:
        page.locator("a[download]", has_text="报警").click()
    assert pd.read_csv(download.value.path())["reason"].str.contains("通常").any()


def test_ticks_outlive_a_reload_and_a_finished_group_gives_way(server, open_page):
    page = open_page(server)
    page.locator(".card.fault .sketch").first.click()
    press(page, "Label similar throws")
    expect(page.locator(".offer")).to_have_count(7)
    press(page, "Tick all")
    page.locator(".offer input").last.uncheck()
    page.reload()
    for count in ("6 throws", "1 throw"):
        press(page, f"Label {count}")
        page.select_option("[name=what_found]", index=1)
        press(page, "Save")
        expect(page.locator("#activity")).to_contain_text(f"Labelled {count}")
        settle(page)
        if count != "1 throw":
            press(page, "Tick all")
    assert page.locator(".offer, .empty").count()

    show(page, "journal")
    press(page.locator(".entry", has_text="(6 throws)"), "Undo")
    expect(page.locator(".entry.undone", has_text="(6 throws)")).to_have_count(1)


def test_a_test_window_explains_a_jam_and_the_period_shows_it_before_and_after(server, open_page, season):
    page = open_page(server)
    card_of(page, ODD_NAME).get_by_role("link", name=ODD_NAME).click()
    press(page, "Log a visit")
    page.select_option("[name=what_done]", "tested")
    page.fill("[name=time]", f"{season.time(16, 1):%Y-%m-%dT%H:%M}")
    page.fill("[name=until]", f"{season.time(16, 22):%Y-%m-%dT%H:%M}")
    press(page, "Save")
    expect(page.locator(".card.fault")).to_have_count(0)
    show(page, "period")
    expect(page.locator("#effects td.before")).to_contain_text(re.compile(r"\d% · \d of 10 flagged"))
    expect(page.locator("#repeats td.came_back")).to_have_text(["1"])  # 10# jammed again, though nobody had closed it
    show(page, "plan")
    expect(page.locator("#plan tbody tr", has_text="fault").locator(".turnout")).to_have_text(["10#"])


@pytest.mark.parametrize(
    ("outcome", "visit"),
    [
        ("no fault found", None),
        ("reversed by the operator", None),
        ("machine replaced", "replaced"),
        ("accepted as the new reference", "new reference"),
    ],
)
def test_an_outcome_that_is_no_fault_closes_the_alarm_and_is_undone_whole(server, open_page, outcome, visit):
    page = open_page(server)
    record(page, card_of(page, ODD_NAME), outcome)
    expect(page.locator("dialog [type=datetime-local]:visible")).to_have_count(1 if visit else 0)
    if visit == "replaced":
        expect(page.locator("[name=replaced_at]")).to_be_empty()
        page.fill("[name=replaced_at]", "2024-06-01T08:00")
    press(page, "Save")
    expect(page.locator("#activity")).to_contain_text(f"{outcome}. It is closed.")
    show(page, "turnout/%3Cb%3E岔%263%3C%2Fb%3E")
    expect(page.locator(".card.closed dd.finding")).to_have_text(outcome)
    expect(page.locator(".visit")).to_contain_text([visit] if visit else [])
    press(page.locator("#activity"), "Undo")
    expect(page.locator(".card.fault.open")).to_have_count(1)
    expect(page.locator(".visit")).to_have_count(0)


def test_every_card_prints_with_its_curve_from_the_browser_s_own_menu(server, open_page):
    page = open_page(server)
    count = "window.counts = ['.card', '.card canvas'].map((selector) => document.querySelectorAll(selector).length)"
    page.evaluate(f"addEventListener('beforeprint', () => {{ {count} }})")
    # One request was for the screen's sketches, and the other is for the paper's.
    page.wait_for_function(
        "() => performance.getEntriesByType('resource').filter(({name}) => name.includes('/curves')).length > 1"
    )
    show(page, "home")
    page.pdf()
    cards, curves = page.evaluate("counts")
    assert cards == curves >= 2


def test_a_search_reaches_throws_before_the_latest_thousand(serve, open_page, store, feed):
    curves = simulate_history("ZD6", 420, 3, incidents=0, seed=5)
    feed(store, curves)
    page = open_page(server := serve(store.folder))
    show(page, "throws")
    name, time = curves.meta.loc[0, ["turnout", "time"]]
    that_day = curves.meta.query("turnout == @name")["time"].dt.date == time.date()
    page.fill("[type=search]", f"{time.year}/{time.month}/{time.day} {name.upper()} normal")
    expect(page.locator("td.turnout")).to_have_text([name] * that_day.sum())
    server.kill()


def test_a_file_is_held_accepted_taken_out_and_put_back(serve, open_page, jammed, season, tmp_path):
    server = serve(jammed.folder, "--set", "station.warning_limit=0.2")
    page = open_page(server, width=360)
    later = season.days(15, 17)
    write_curves(later, good := tmp_path / "第三周　全站.csv")
    future = later.meta.assign(time=later.meta["time"] + pd.DateOffset(years=75))
    write_curves(replace(later, meta=future), mistyped := tmp_path / f"{'mistyped_year_' * 5}.csv")
    (notes := tmp_path / "notes.csv").write_text("a,b\nx,y\n")
    show(page, "data")
    page.set_input_files("[type=file]", [notes, mistyped, good])
    expect(page.locator(".import.added").first).to_contain_text(f"{len(later)} new of")
    expect(page.locator(".import.failed .problem")).to_contain_text("notes.csv")
    expect(page.locator("#troubles")).to_contain_text("Held")
    expect(page.locator(".held")).to_contain_text("future")
    expect(page.locator("#settings tr.changed")).to_contain_text("warning_limit")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    press(page, "Add it anyway")
    expect(page.locator(".import.added", has_text="mistyped")).to_be_visible()
    press(page, "Undo")
    press(page, "Leave it out")
    expect(page.locator("#troubles")).to_be_empty()

    press(page.locator(".import", has_text="第三周"), "Take this file out…")
    press(page, "Take it out")
    show(page, "home")
    expect(card_of(page, ODD_NAME)).to_have_count(0)
    expect(page.locator("#summary")).to_contain_text(f"{len(season.days(0, 14))} records")
    show(page, "journal")
    expect(page.locator(".entry", has_text="set warning_limit to 0.2")).to_be_visible()
    press(page.locator(".entry", has_text="took out the file 第三周"), "Undo")
    show(page, "home")
    expect(card_of(page, ODD_NAME)).to_have_count(1)
    server.kill()


def test_a_retraining_that_loses_leaves_the_model_in_use(serve, open_page, whole_season, season, tmp_path):
    # The station was given a model that knows its jams. A new one has none to learn from, once they are held out.
    is_jam = np.array([curve.shape[1] for curve in season.curves]) > 300
    labelled = replace(season.curves, meta=season.curves.meta.assign(label=np.where(is_jam, "ice", "normal")))
    save_model(train(labelled, "nearest-neighbour"), tmp_path / "given.model")
    with open_store(shutil.copytree(whole_season, tmp_path / "station")) as store:
        adopt_model(store, tmp_path / "given.model")
        with store.writing():
            one_case = store.values("SELECT id FROM throws WHERE turnout = '2#-J1' ORDER BY moment LIMIT 3")
            journal.label_throws(store, one_case, "loose cover", journal.Signed())
    page = open_page(server := serve(store.folder))
    show(page, "model")
    press(page, "Retrain from the findings")
    expect(page.locator(".problem")).to_contain_text("two separate cases")

    show(page, "home")
    record(page, card_of(page, "10#"), name="ice")
    press(page, "Save")
    show(page, "model")
    settle(page)
    press(page, "Retrain from the findings")
    new, given = page.locator(".model", has_text="Model 2"), page.locator(".model", has_text="Model 1")
    expect(new).to_contain_text("It made more mistakes", timeout=300_000)
    expect(new.locator("td.this_model").first).to_contain_text("0 of 5")
    expect(given.locator(".badge")).to_have_text("in use")
    press(new, "Use this")
    expect(new.locator(".badge")).to_have_text("in use")
    server.kill()
