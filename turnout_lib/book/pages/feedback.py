"""What findings do for the names, on a page."""

import pandas as pd

from turnout_lib.book.pages import show
from turnout_lib.book.pages.page import Page
from turnout_lib.plots.scores import lines
from turnout_lib.simulate.season import simulate_season
from turnout_lib.studies.feedback import play_with_feedback

#: The season's days and machines, and the days between two rounds of findings: in a full build, and in a quick one.
FULL = (60, 12, 5)
QUICK = (30, 6, 10)
_LINES = {"with": "with findings", "without": "without findings"}


def right_names(page: Page) -> None:
    """The share of alarms with the right name, against the days of feedback before them."""
    days, machines, every_days = QUICK if page.quick else FULL
    season = simulate_season("S700K", days, machines, page.seed)
    alarms = play_with_feedback(season, every_days)
    right = pd.DataFrame({line: alarms[column] == alarms["truth"] for column, line in _LINES.items()})
    own = alarms["own"]
    before = alarms["days"].rename("days of feedback")
    kinds = {"Faults with the station's own names": own, "Faults with the catalogue's names": ~own}
    page.figure(
        lines(
            {title: right[rows].groupby(before).mean() for title, rows in kinds.items()},
            "right names (%)",
            ylim=(-0.04, 1.04),
            xlim=(-every_days / 2, days - every_days / 2),
        ),
        f"Each point is the alarms of the next {every_days} days, named before anybody looked at them. It rests on about "
        f"{len(alarms) / before.nunique() / len(kinds):.0f} alarms, so single points are noisy.",
        season.curves.source,
        zh=f"每个点是其后 {every_days} 天的报警，名称在任何人查看之前给出。每个点只依据少数几条报警，所以单个点的波动较大。",
    )
    later = before >= days // 2
    taught, untaught = (
        right.loc[later, line].groupby(own).sum().reindex([True, False], fill_value=0) for line in right
    )
    show.say(
        f"With {before[later].min()} days of findings or more, {taught[True]} of {(later & own).sum()} alarms of the station's "
        f"own faults had the right name, against {untaught[True]} without findings. Of {(later & ~own).sum()} alarms of the "
        f"catalogue's faults, {taught[False]} had it with findings and {untaught[False]} without.",
        f"积累 {before[later].min()} 天以上的检查结果后，本站特有故障的 {(later & own).sum()} 条报警中"
        f"有 {taught[True]} 条名称正确，没有检查结果时为 {untaught[True]} 条。目录中故障的 {(later & ~own).sum()} 条报警中，"
        f"有检查结果时 {taught[False]} 条正确，没有时 {untaught[False]} 条。",
    )
