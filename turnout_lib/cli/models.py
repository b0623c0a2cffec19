"""Commands that learn from labels."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from turnout_lib.cli.options import Config, Labels, Set, given_settings

app = typer.Typer()
Split = Annotated[str, Option(metavar="machine|time", help="Test on other machines, or on later records.")]


@app.command()
def train(
    file: Path,
    out: Annotated[Path, Option(metavar="FILE", help="The model to write.")],
    labels: Annotated[
        Path | None, Option(metavar="FILE", help="A table of labels, or a corrected operations.csv.")
    ] = None,
    classes: Annotated[
        Path | None, Option(metavar="FILE", help="For logs: a table of label, label2 and description.")
    ] = None,
    maintenance: Annotated[Path | None, Option(metavar="FILE", help="The visits during these throws.")] = None,
    method: Annotated[
        str, Option(metavar="NAME", help="The classifier to train. An unknown name prints the list.")
    ] = "recommended",
    split: Split = "machine",
    assignments: Set = None,
    config: Config = None,
) -> None:
    """Train a model on labelled curves, logs or a station's findings, report its held-out score, and save it."""
    from turnout_lib.book.build.settings import read_options, station_options
    from turnout_lib.station.commands import train_file

    settings = given_settings(config, assignments)
    seed = int(settings.get("seed", 0))
    read = read_options(settings)
    options = station_options(settings)
    typer.echo(train_file(file, out, labels, method, seed, read, options, classes, maintenance, split))


@app.command()
def compare(
    file: Path,
    out: Annotated[Path, Option(metavar="DIR", help="For the scores, the predictions and the LaTeX table.")],
    labels: Labels = None,
    methods: Annotated[
        list[str] | None,
        Option(
            "--method",
            metavar="NAME",
            help="One of ours, or package.module:Class; may be repeated. By default, all ours.",
        ),
    ] = None,
    folds: Annotated[int, Option(min=2)] = 5,
    split: Split = "machine",
    jobs: Annotated[int | None, Option(min=1, help="Folds at a time; by default one for each core.")] = None,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    assignments: Set = None,
    config: Config = None,
) -> None:
    """Cross-validate methods on labelled curves or logs. Run it again after an interruption, and it resumes."""
    from turnout_lib.book.build.settings import read_options
    from turnout_lib.book.pages.exports import table_files
    from turnout_lib.files import MARKER, protect_inputs, publishing
    from turnout_lib.readers.summary import read_any
    from turnout_lib.station.commands import curves_for_book
    from turnout_lib.studies import comparing
    from turnout_lib.writers import csv_bytes

    settings = given_settings(config, assignments)
    data = read_any(curves_for_book(file), labels, read_options(settings))
    names = ("scores.csv", "predictions.csv", "classes.csv", "results.tex")
    for name in names:
        protect_inputs(out / name, [file, labels])
    with publishing(out, names) as new:
        found = comparing.compare(
            data,
            methods or settings.get("comparison", {}).get("methods") or None,
            folds=folds,
            split=split,
            seed=int(settings.get("seed", 0)),
            cache=out / MARKER / "runs",
            jobs=jobs,
            cluster=cluster,
        )
        caption = f"Scores on {data.source}{' (simulated)' * data.simulated}, with 95% intervals."
        latex = table_files(found.table(), caption, index=True)[".tex"].encode()
        tables = map(csv_bytes, (found.scores, found.predictions, found.classes.reset_index()))
        for name, content in zip(names, (*tables, latex), strict=True):
            (new / name).write_bytes(content)
    typer.echo(f"{found}\n\nWrote {', '.join(names)} to {out}.")
