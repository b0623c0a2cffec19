"""A station's diagnosis on a page."""

from turnout_lib.book.pages import show
from turnout_lib.book.pages.page import Page
from turnout_lib.plots.findings import marked, trends
from turnout_lib.station.detect.terms import FAULT, FLAGGED
from turnout_lib.station.detect.trends import MIN_HISTORY
from turnout_lib.station.diagnosis import Diagnosis
from turnout_lib.station.report.outputs import operations_table
from turnout_lib.station.report.page import curve_report
from turnout_lib.station.report.review import review_of

#: The report on more operations than this would make the page too heavy.
MOST_EMBEDDED = 3000


def flagged(page: Page, diagnosis: Diagnosis) -> None:
    """How many throws were flagged, and the gravest of each kind on each turnout."""
    operations = diagnosis.operations
    found, faults = operations[operations["status"].isin(FLAGGED)], int((operations["status"] == FAULT).sum())
    told = f"Of {len(operations):,} operations ({page.source}), {faults:,} are called faults and {len(found) - faults:,} warnings."
    show.say(told)
    show.keep(findings=[told] * page.own, operations=len(operations), faults=faults, warnings=len(found) - faults)
    if len(found):
        found = found.sort_values("score", ascending=False).drop_duplicates(["turnout", "diagnosis"])
        found = found.groupby("diagnosis").head(3).head(6)
        usual = [diagnosis.band(row) for row in found.index]
        page.figure(
            marked(diagnosis.curves[found.index.to_numpy()], found, usual),
            "The gravest flagged throws over their references in grey, with the abnormal stretch shaded.",
        )
        rows = operations_table(diagnosis, "en").loc[found.index]
        show.table(
            rows[["turnout", "status", "diagnosis", "reason", "check_first"]],
            "The same throws in operations.csv.",
            False,
        )


def plan(page: Page, diagnosis: Diagnosis) -> None:
    """The head of the maintenance list, and those turnouts' trends."""
    turnouts, options = diagnosis.turnouts, diagnosis.options
    head = turnouts.head(6)[
        ["rank", "turnout", "last_status", "faults", "warnings", "wear", "operations_left", "days_left"]
    ]
    show.table(
        head.assign(wear=head["wear"].map("{:.0%}".format, na_action="ignore")),
        "The head of turnouts.csv. Wear is the rise over the baseline; an empty cell is beyond a forecast's reach.",
        index=False,
    )
    if points := {name: diagnosis.trends[name] for name in turnouts["turnout"] if diagnosis.trends.get(name)}:
        page.figure(
            trends(dict(list(points.items())[:4]), (options.warning_limit, options.fault_limit)),
            "The worst turnouts' trends. A slow climb is wear, and a drop at a new baseline is maintenance.",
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
