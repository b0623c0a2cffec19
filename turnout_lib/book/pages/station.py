"""A station's diagnosis on a page."""

import pandas as pd

from turnout_lib.book.pages import show
from turnout_lib.book.pages.page import Page
from turnout_lib.plots.findings import marked, trends
from turnout_lib.station.detect.terms import EXPLAINED, FAULT, FLAGGED
from turnout_lib.station.detect.trends import MIN_HISTORY
from turnout_lib.station.diagnosis import Diagnosis
from turnout_lib.station.report.page import curve_report
from turnout_lib.station.report.review import review_of

#: The report on more operations than this would make the page too heavy.
MOST_EMBEDDED = 3000
#: How many throws a figure shows.
SHOWN = 6


def flagged(page: Page, diagnosis: Diagnosis) -> None:
    """How many throws were flagged, and a typical one of each of the commonest diagnoses."""
    operations = diagnosis.operations
    found = operations[operations["status"].isin(FLAGGED)]
    faults = int((found["status"] == FAULT).sum())
    told = f"Of {len(operations):,} operations ({page.source}), {faults:,} are called faults and {len(found) - faults:,} warnings."
    show.say(told)
    show.keep(findings=[told] * page.own, operations=len(operations), faults=faults, warnings=len(found) - faults)
    if len(found):
        found = _typical(found)
        caption = "A typical throw of each of the commonest diagnoses. Grey is its reference, and the abnormal stretch is shaded."
        _draw(page, diagnosis, found, f"{caption} The inrush is cut off.")
        rows = found[["turnout", "status", "diagnosis", "reason", "check_first"]]
        show.table(rows, "The same throws in operations.csv.", False)


def explained(page: Page, diagnosis: Diagnosis) -> None:
    """The departures that raised no alarm, and what is said once about the whole station."""
    found = diagnosis.operations[diagnosis.operations["status"] == EXPLAINED]
    if found.empty:
        show.say(f"No throw here ({page.source}) needed explaining.")
    else:
        typical = _typical(found)
        rows = typical.assign(throws=typical["diagnosis"].map(found["diagnosis"].value_counts()))
        show.table(
            rows[["diagnosis", "throws", "reason"]],
            "The explained throws, with a typical reason for each cause.",
            False,
        )
    if diagnosis.notes:
        show.bullets(diagnosis.notes)


def _typical(operations: pd.DataFrame) -> pd.DataFrame:
    """The throw with the median score of each of the commonest diagnoses."""
    names = operations["diagnosis"].value_counts().index[:SHOWN]
    ordered = operations.sort_values("score", kind="stable")
    members = ordered.groupby("diagnosis").indices
    return ordered.iloc[[members[name][len(members[name]) // 2] for name in names]]


def _draw(page: Page, diagnosis: Diagnosis, found: pd.DataFrame, caption: str) -> None:
    bands = [diagnosis.band(row) for row in found.index]
    page.figure(marked(diagnosis.curves[found.index.to_numpy()], found, bands), caption)


def plan(page: Page, diagnosis: Diagnosis) -> None:
    """The head of the maintenance list, and those turnouts' trends."""
    turnouts = diagnosis.turnouts
    options = diagnosis.options
    head = turnouts.head(6)[
        ["rank", "turnout", "last_status", "diagnosis", "faults", "wear", "operations_left", "days_left"]
    ]
    show.table(
        head.assign(wear=head["wear"].map("{:.0%}".format, na_action="ignore")),
        "The head of turnouts.csv. Wear is the rise over the baseline, net of weather; an empty cell is beyond a forecast's reach.",
        index=False,
    )
    if points := {name: diagnosis.trends[name] for name in turnouts["turnout"] if diagnosis.trends.get(name)}:
        page.figure(
            trends(dict(list(points.items())[:4]), (options.warning_limit, options.fault_limit)),
            "The worst turnouts' trends. A slow climb is wear, and a drop at a new baseline is maintenance. "
            "Lone points far off are sudden departures.",
        )
    if short := int(turnouts["throws_needed"].notna().sum()):
        show.say(
            f"{short:,} of {len(turnouts):,} turnouts have no forecast: one needs {MIN_HISTORY} throws since the last baseline."
        )


def report(diagnosis: Diagnosis) -> None:
    """The report itself, in a frame."""
    if len(diagnosis.operations) > MOST_EMBEDDED:
        show.say(f"With over {MOST_EMBEDDED:,} operations the report is not shown here. 'turnout diagnose' writes it.")
        return
    show.embedded(curve_report(review_of(diagnosis)), "The station report")
