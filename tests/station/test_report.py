"""The report, in a browser with no network."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from turnout_lib import diagnose, read_curves, write_diagnosis
from turnout_lib.simulate.history import simulate_history
from turnout_lib.station.report import page as report_page
from turnout_lib.writers import write_curves

FIRST_MARK = "({x: plot.valToPos(plot.data[0][0], 'x'), y: plot.valToPos(plot.data[1][0], 'y')})"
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


def of_plot(page, within, expression):
    return page.locator(f"{within} .chart").first.evaluate(f"({{plot}}) => {expression}")


def show(page, view):
    page.evaluate("(view) => { document.querySelector('.view').id = 'left'; location.hash = `#/${view}`; }", view)
    page.wait_for_selector("main[aria-busy=false] .view:not(#left)")


def is_chinese(text):
    return any("\u4e00" <= letter <= "\u9fff" for letter in text)


def test_the_lists_say_what_they_know_and_sort_search_and_print_what_they_show(page, diagnosis, tmp_path):
    ranking = pd.read_csv(tmp_path / "turnouts.csv")["turnout"].tolist()
    assert column(page, "turnouts", "turnout") == ranking
    assert page.locator(".card h4 a").first.inner_text() == ranking[0]
    assert all(part in page.inner_text("#caution") for part in ("never clears", "imulated"))
    assert "not field-verified" in page.inner_text("#disclaimer")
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
    page.locator("#trend .u-over").click(position=of_plot(page, "#trend", FIRST_MARK))
    first = curves.meta.index[curves.meta["turnout"] == "sim820-01"][0]
    expect(page.locator("h2").first).to_contain_text(str(curves.meta.at[first, "time"]))
    drawn = of_plot(page, "#curve", "plot.data[1]")
    assert drawn == pytest.approx(curves[int(first)][0].tolist(), abs=0.5)


def test_a_search_takes_words_in_any_order_dates_as_people_write_them_and_an_alarm_s_number(page, diagnosis):
    faults = diagnosis.operations.query("turnout == 'sim820-03' and status == 'fault'")["time"]
    day = faults.iloc[0]
    that_day = diagnosis.operations.query("turnout == 'sim820-03'")["time"].dt.date == day.date()
    for text, count in {
        "820-03 fault": len(faults),
        "故障　ＳＩＭ820-03": len(faults),
        f"sim820-03 {day:%Y-%m-%d}": that_day.sum(),
        f"{day.year}/{day.month}/{day.day} sim820-03": that_day.sum(),
        f"sim820-03 {day.month}月{day.day}日": that_day.sum(),
    }.items():
        page.fill("#operations [type=search]", text)
        assert column(page, "operations", "turnout") == ["sim820-03"] * count
    for text in ("Alarm 2", "2号报警"):
        page.fill("#alarms [type=search]", text)
        assert page.locator(".card").evaluate_all("(cards) => cards.map((card) => card.dataset.alarm)") == ["2"]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="there is no pdftotext on the PATH")
def test_on_paper_every_sheet_has_the_headings_and_every_card_its_curve(page, tmp_path):
    page.select_option("#operations select", "all")
    count_ink = """addEventListener("beforeprint", () => {
        window.inked = [...document.querySelectorAll(".card")].map((card) => {
            const canvas = card.querySelector("canvas");
            return canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
        });
    })"""
    page.evaluate(count_ink)
    page.pdf(path=tmp_path / "report.pdf", page_ranges="3-5")
    sheets = subprocess.check_output(["pdftotext", tmp_path / "report.pdf", "-"], encoding="utf-8").split("\f")[:-1]
    assert ["Direction" in sheet for sheet in sheets] == [True] * 3
    assert len(inked := page.evaluate("inked")) >= 3
    assert all(inked)
    assert page.locator("#operations tbody tr").count() == 25


def test_language_measure_range_and_search_outlive_a_reload_and_back(page):
    def chosen():
        page.wait_for_selector("html[lang=zh] main[aria-busy=false] #trend canvas")
        span = of_plot(page, "#trend", "[plot.scales.x.min, plot.scales.x.max]")
        return span, page.input_value("[name=measure]"), page.input_value("#operations [type=search]")

    show(page, "turnout/sim820-01")
    page.select_option("[name=measure]", "rise_time")
    assert "throw time" in page.get_attribute("#trend .chart", "aria-label")  # the axis's label too, so that it prints
    page.get_by_role("button", name="7 days").click()
    page.fill("#operations [type=search]", "03-2")
    page.click("#language")
    before = chosen()
    assert (np.ptp(before[0]) // 86_400, *before[1:]) == (7, "rise_time", "03-2")
    page.reload()
    assert chosen() == before
    show(page, "throw/1")
    page.go_back()
    assert chosen() == before


def test_a_finger_zooms_the_trend_and_the_curve(page):
    browser = page.context.new_cdp_session(page)
    browser.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for view, within in (("turnout/sim820-01", "#trend"), ("throw/1", "#curve")):
        show(page, view)
        (area := page.locator(f"{within} .u-over")).scroll_into_view_if_needed()
        edges = area.bounding_box()
        first, last = of_plot(page, within, "[plot.scales.x.min, plot.scales.x.max]")
        for kind, share in (("touchStart", 0.3), ("touchMove", 0.45), ("touchMove", 0.6), ("touchEnd", None)):
            points = [{"x": edges["x"] + share * edges["width"], "y": edges["y"] + 60}] if share else []
            browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.wait_for_function(f"() => document.querySelector('{within} .chart').plot.scales.x.min > {first}")
        zoomed = np.array(of_plot(page, within, "[plot.scales.x.min, plot.scales.x.max]"))
        assert (zoomed - first) / (last - first) == pytest.approx([0.3, 0.6], abs=0.02)


def open_trend(visit, diagnosis, folder):
    page = visit(write_diagnosis(diagnosis, folder))
    page.locator("#turnouts td.turnout").first.click()
    page.wait_for_selector("#trend canvas")
    return page


def test_stalls_and_throws_without_a_rise_stand_in_strips_and_leave_the_scale_alone(visit, tmp_path):
    diagnosis = diagnose(simulate_history("S700K", 60, incidents=0, seed=4))
    operations = diagnosis.operations
    rises = operations.filter(regex="^rise_").columns
    operations.loc[[30, 31, 32], rises] = 0.9
    operations.loc[[30, 31, 32], "status"] = "explained"
    operations.loc[40, rises] = np.nan
    operations.loc[40, "status"] = "warning"
    page = open_trend(visit, diagnosis, tmp_path)
    heights = np.array(of_plot(page, "#trend", "plot.data[1]"))
    labelled = of_plot(page, "#trend", "plot.axes[1]._splits.filter((_, i) => plot.axes[1]._values[i])")
    assert max(labelled) < heights[30] < 0.5
    assert heights[40] < min(labelled)
    assert heights[50] == pytest.approx(operations.at[50, f"{page.input_value('[name=measure]')}"], abs=1e-3)


@pytest.mark.parametrize("time", [pd.Timestamp("2024-03-01"), pd.NaT])
def test_throws_with_one_date_or_none_have_a_trend_by_throw(visit, tmp_path, time):
    curves = simulate_history("S700K", 47, incidents=0, seed=4)
    diagnosis = diagnose(replace(curves, meta=curves.meta.assign(time=pd.Series(time, curves.meta.index, "M8[ns]"))))
    page = open_trend(visit, diagnosis, tmp_path)
    assert of_plot(page, "#trend", "plot.data[0]") == list(range(1, 48))
    assert of_plot(page, "#trend", "plot.scales.x.max") > 47 + diagnosis.options.horizon  # the forecast is drawn too
    for view in ("plan", "stations", "period"):
        show(page, view)
        assert not re.search("NaN|null|undefined", page.inner_text("main"))


def test_however_many_throws_are_flagged_healthy_curves_and_the_throws_before_each_alarm_are_drawn(
    monkeypatch, tmp_path
):
    monkeypatch.setattr(report_page, "MOST_DRAWN", 20)
    diagnosis = diagnose(simulate_history("S700K", 100, incidents=0, seed=4))
    diagnosis.operations["status"] = ["normal"] * 55 + ["fault"] * 45
    diagnosis.operations[["diagnosis", "stage", "symptom"]] = ["jam", "throwing", "long"]
    text = write_diagnosis(diagnosis, tmp_path).read_text("utf-8")
    drawn = set(map(int, json.loads(re.search('application/json">(.*)</script>', text)[1])["content"]["curves"]))
    assert len(drawn) == 20
    assert drawn >= {0, 53, 54, 99}
    assert len(drawn & set(range(55))) >= 10


def test_the_outputs_change_all_or_none_while_a_table_is_open_in_excel(diagnosis, export, open_in_excel, tmp_path):
    def outputs():
        return {file.name: file.read_bytes() for file in tmp_path.iterdir() if file.is_file()}

    write_diagnosis(diagnosis, tmp_path)
    before = outputs()
    with open_in_excel(tmp_path / "turnouts.csv"), pytest.raises(OSError, match=r"turnouts\.csv is open"):
        write_diagnosis(diagnose(read_curves(export)[:100]), tmp_path)
    assert outputs() == before


def test_diagnosing_imports_nothing_slow(export, tmp_path):
    slow = {"torch", "sklearn", "numba", "matplotlib", "scipy.stats", "starlette"}
    code = f"import sys; from turnout_lib.cli import app; app(standalone_mode=False); print('slow:', *{slow} & set(sys.modules))"
    arguments = ["diagnose", export, "--station", tmp_path / "station", "--out", tmp_path / "out"]
    assert subprocess.check_output([sys.executable, "-c", code, *arguments], text=True).endswith("slow:\n")
