"""The front page's findings, from the results that the other chapters left."""

import json
from pathlib import Path

import pandas as pd

from turnout_lib.book.build.sources import chapters_of
from turnout_lib.book.pages import show
from turnout_lib.files import SHIPPED


def findings(folder: str) -> None:
    """Say which data the book ran on, what became of each paper's claims, and what the later chapters found."""
    order = list(chapters_of(SHIPPED))
    results = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(Path(folder).glob("*.json"))]
    results = [result for result in results if "source" in result or "findings" in result]
    results.sort(key=lambda result: order.index(result["chapter"]) if result["chapter"] in order else len(order))
    if not results:
        show.say("No chapter has been built yet. Run 'turnout build' to see the findings here.")
        return
    if own := sorted({result["source"] for result in results if result.get("own_data")}):
        show.banner(
            "important",
            "This build ran on your files",
            f"Each finding names its data ({'; '.join(own)}). The rest is not your station's, and was not "
            "measured on real turnout faults.",
        )
    else:
        show.banner(
            "important",
            "No accuracy here was measured on real turnout faults",
            "None are public. Turnout faults and on-board logs are simulated; a laboratory actuator's faults and "
            "accident reports are real.",
        )
    if any(result.get("quick") for result in results):
        show.banner("warning", "Quick build", "Training was cut short to save time: draw no conclusions.")
    points = [text for result in results if not result.get("recorded") for text in result.get("findings", [])]
    points += [
        f"{result['title']}: did not run to its end. {result['needs']}" for result in results if "needs" in result
    ]
    show.bullets(points)
    if recorded := [text for result in results if result.get("recorded") for text in result["findings"]]:
        show.say("From the recorded studies" + (", which are not on your data:" if own else ":"))
        show.bullets(recorded)
    if papers := [result for result in results if "verdicts" in result]:
        rows = {result["title"]: {"data": result["source"]} | result["verdicts"] for result in papers}
        show.table(pd.DataFrame(rows).T, "What became of each paper's claims, once nothing leaks from the test set.")
