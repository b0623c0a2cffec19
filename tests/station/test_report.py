"""The report, in a browser with no network."""

from dataclasses import replace

from turnout_lib import diagnose, write_diagnosis
from turnout_lib.simulate.history import simulate_history

NAME = "</script><img src=x onerror=alert(1)>道岔"


def test_a_maintainer_can_sort_filter_switch_language_and_print(visit, tmp_path):
    curves = simulate_history("S700K", 120, 3, seed=820)
    diagnosis = diagnose(replace(curves, meta=curves.meta.replace({"sim820-02": NAME})))
    page = visit(write_diagnosis(diagnosis, tmp_path), width=375)

    def column(table, name):
        return page.locator(f"#{table} td.{name}").all_text_contents()

    assert column("turnouts", "turnout") == diagnosis.turnouts["turnout"].tolist()
    assert all(part in page.inner_text("#disclaimer") for part in ("never clears", "not field-verified"))
    assert "imulated" in page.inner_text("#summary")
    assert page.locator("#curve svg").count() == page.locator("#trend svg").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.locator("#turnouts th button").nth(1).click()
    assert column("turnouts", "turnout") == sorted(diagnosis.turnouts["turnout"])
    page.fill("#operations input", "道岔")
    assert set(column("operations", "turnout")) == {NAME}
    page.click("#language")
    assert all(any("\u4e00" <= letter <= "\u9fff" for letter in reason) for reason in column("operations", "reason"))
    assert page.evaluate("""document.fonts.load('9px "Report Chinese"', "岔").then(fonts => fonts.length)""") == 1
    assert page.pdf().startswith(b"%PDF")
