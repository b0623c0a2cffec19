"""The fault-finding trainer, and the table of readings that a student takes into it."""

from typing import Any

import pandas as pd

from turnout_lib.book.pages import show
from turnout_lib.book.pages.railway.chart import chart
from turnout_lib.book.pages.railway.widget import CHINESE, ENGLISH, display, render
from turnout_lib.railway.checks import STEPS, Casebook, casebook
from turnout_lib.railway.circuits import CIRCUITS, NAMES
from turnout_lib.railway.faults import PLACES

#: The faults of the indication circuit whose readings are worth knowing by heart.
_BY_HEART = (
    "the diode is open",
    "contact 23-24 is open",
    "transformer BB is open",
    "cores X2 and X3 touch",
    "the diode is shorted",
    "the diode is the wrong way round",
    "FBJ's coil is open",
    "core X5 is open",
    "the capacitor is open",
    "the capacitor is shorted",
)


def trainer() -> None:
    """Show the trainer. Every answer is in the page, so it is for practice and not for marks."""
    display(
        lambda language: render(
            "trainer.html",
            language,
            names=[NAMES[name][language] for name in CIRCUITS],
            books=[_for_page(casebook(name), language) for name in CIRCUITS],
            steps=STEPS,
        )
    )


def _for_page(book: Casebook, language: int) -> dict[str, Any]:
    checks = [
        {"name": check.name[language], "place": check.place, "healthy": healthy[language], "isCurve": check.is_curve}
        for check, healthy in zip(book.checks, book.healthy, strict=True)
    ]
    faults = [
        {
            "name": fault.name[language],
            "place": PLACES[fault.place][language],
            "answers": [answers[number][language] for answers in book.answers],
            "chart": chart(book.throws[fault].record, book.healthy_throw.record, language),
            "route": book.route(number),
        }
        for number, fault in enumerate(book.faults)
    ]
    return {"checks": checks, "faults": faults}


def rack_readings() -> None:
    """Show what the model's meter reads across the diode's two cores, with the turnout lying reverse."""
    tables = []
    for language in (ENGLISH, CHINESE):
        columns = {}
        for name in CIRCUITS:
            book = casebook(name)
            check = next(number for number, check in enumerate(book.checks) if check.name[0].endswith("at rest"))
            found = {fault.name[0]: number for number, fault in enumerate(book.faults)}
            readings = {-1: (("healthy", "正常")[language], book.healthy[check][language])} | {
                row: (book.faults[found[fault]].name[language], book.answers[check][found[fault]][language])
                for row, fault in enumerate(_BY_HEART)
                if fault in found
            }
            heading = f"{NAMES[name][language]} · {book.checks[check].name[language]}"
            columns[heading] = pd.Series({(row, fault): volts for row, (fault, volts) in readings.items()})
        tables.append(pd.DataFrame(columns).sort_index().droplevel(0).fillna("–"))
    show.table(
        tables[ENGLISH],
        "Simulated readings, with the turnout lying reverse and the red probe on the first core. "
        "Real ones vary with cable and meter.",
        zh=(tables[CHINESE], "道岔在反位时的仿真读数，红表笔接前一根芯线。实际读数随电缆和仪表而不同。"),
        name="rack-readings",
    )
