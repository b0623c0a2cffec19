"""``python -m benchmarks [NAME...]`` prints a Markdown table. It needs the ``peers`` extra and the real data."""

import sys

from threadpoolctl import threadpool_limits

from benchmarks import commands, models, papers
from benchmarks.race import Row
from turnout_lib.studies.records.store import environment

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        models.curve_classifier,
        models.forest,
        models.text_classifier,
        papers.labeled_lda,
        papers.pso_svm,
        papers.searches,
        papers.autoencoder,
        papers.stage_features,
        commands.start_up,
        commands.station,
        commands.small_files,
        commands.one_channel,
        commands.model,
        commands.book,
    )
}


def main(names: list[str]) -> None:
    """Run the benchmarks ``names``, or all. Both sides of a library comparison get one thread."""
    if set(names) - set(BENCHMARKS):
        sys.exit(f"Choose from: {', '.join(BENCHMARKS)}.")
    facts, headings = environment(), list(Row("", "", 0).cells())
    print(f"Measured on {facts['date']}, on {facts['hardware']}, with Python {facts['versions']['python']}.\n")
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    with threadpool_limits(1):
        for name in names or BENCHMARKS:
            for row in BENCHMARKS[name]():
                print(f"| {' | '.join(row.cells().values())} |", flush=True)


main(sys.argv[1:])
