"""The report, in a browser with no network."""

import subprocess
import sys
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from turnout_lib import diagnose, read_curves, write_diagnosis
from turnout_lib.simulate.history import simulate_history
from turnout_lib.writers import write_curves

NAME = "</script><img src=x onerror=alert(1)>道岔"


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """Five turnouts: three with an incident, 2# without, and 10# with too few throws for a forecast. One row is broken."""
    curves = simulate_history("S700K", 150, 5, seed=820)
    meta = curves.meta.replace({"sim820-02": NAME, "sim820-04": "2#", "sim820-05": "10#"})
    meta.loc[meta["turnout"] == "10#", "direction"] = "N-X"
    kept = ~meta["turnout"].isin(["2#", "10#"]) | (meta.groupby("turnout").cumcount() < 30)
    path = tmp_path_factory.mktemp("export") / "export.csv"
    write_curves(replace(curves, meta=meta)[kept.to_numpy()], path)
    with path.open("a", encoding="utf-8") as file:
        file.write("broken,2#\n")
    return path


@pytest.fixture(scope="module")
def diagnosis(export):
    return diagnose(read_curves(export))


@pytest.fixture
def page(visit, diagnosis, tmp_path):
    opened = visit(write_diagnosis(diagnosis, tmp_path), width=375)
    opened.wait_for_selector("main[aria-busy=false]")
    return opened


def column(page, table, name):
    return page.locator(f"#{table} td.{name}").all_text_contents()


def is_chinese(text):
    return any("\u4e00" <= letter <= "\u9fff" for letter in text)


def test_the_lists_say_what_they_know_and_sort_search_and_print_what_they_show(page, diagnosis):
    assert column(page, "turnouts", "turnout") == diagnosis.turnouts["turnout"].tolist()
    assert all(part in page.inner_text("#disclaimer") for part in ("never clears", "not field-verified"))
    assert "imulated" in page.inner_text("#summary")
    assert column(page, "turnouts", "diagnosis")[0].endswith("(suggestion)")
    page.locator("#turnouts th.turnout button").click()
    names = column(page, "turnouts", "turnout")
    assert names.index("2#") + 1 == names.index("10#")
    assert "more throws" in column(page, "turnouts", "forecast")[names.index("2#")]

    for text, name in (("2#", "turnout"), ("道岔", "turnout"), ("(suggestion)", "diagnosis")):
        page.fill("#operations [type=search]", text)
        found = column(page, "operations", name)
        assert found
        assert all(text in cell for cell in found)
    page.fill("#operations [type=search]", "2024")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.locator("#operations tbody tr").count() == len(diagnosis.operations) > 500
    expect(page.locator("#operations .on-paper")).to_be_visible()
    expect(page.locator("#operations .on-paper")).to_contain_text("containing “2024”")


def test_chinese_is_whole_and_drawn_in_the_report_s_own_font(page):
    browser = page.context.new_cdp_session(page)
    browser.send("DOM.enable")
    browser.send("CSS.enable")
    root = browser.send("DOM.getDocument")["root"]["nodeId"]
    switch = browser.send("DOM.querySelector", {"nodeId": root, "selector": "#language"})
    page.evaluate("document.fonts.ready")
    (font,) = browser.send("CSS.getPlatformFontsForNode", switch)["fonts"]
    assert (font["isCustomFont"], font["glyphCount"]) == (True, 2)

    page.click("#language")
    page.wait_for_selector("html[lang=zh] main[aria-busy=false]")
    assert all(map(is_chinese, column(page, "operations", "reason")))
    notes = page.locator("#notes li, #notes details p").all_text_contents()
    assert len(notes) >= 2
    assert all(map(is_chinese, notes))
    page.fill("#operations [type=search]", "10#")
    assert set(column(page, "operations", "direction")) == {"定→无表示"}


def test_on_a_phone_a_turnout_opens_on_screen_and_its_history_opens_too(visit, export, tmp_path):
    curves = read_curves(export)
    page = visit(write_diagnosis(diagnose(curves[-60:], curves[:-60]), tmp_path), width=375)
    page.locator("#turnouts td.turnout", has_text="sim820-01").click()
    expect(page.locator("#trend canvas")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    x, y = page.evaluate("[...plots].find((plot) => plot.positions).positions()[0]")
    page.locator("#trend .u-over").click(position={"x": x, "y": y})
    first = curves.meta.index[curves.meta["turnout"] == "sim820-01"][0]
    expect(page.locator("h2").first).to_contain_text(str(curves.meta.at[first, "time"]))
    drawn = page.evaluate("[...plots].at(-1).data[1]")
    assert drawn == pytest.approx(curves[int(first)][0].tolist(), abs=0.5)


def test_diagnosing_imports_nothing_slow(export, tmp_path):
    slow = {"torch", "sklearn", "numba", "matplotlib", "scipy.stats", "starlette"}
    code = f"import sys; from turnout_lib.cli import app; app(standalone_mode=False); print('slow:', *{slow} & set(sys.modules))"
    arguments = ["diagnose", export, "--station", tmp_path / "station", "--out", tmp_path / "out"]
    assert subprocess.check_output([sys.executable, "-c", code, *arguments], text=True).endswith("slow:\n")
