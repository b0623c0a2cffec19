"""Commands that learn from labels."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from turnout_lib.cli.options import Config, Set, given_settings

app = typer.Typer()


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
    method: Annotated[str, Option(metavar="NAME", help="A wrong name lists them all.")] = "recommended",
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
    typer.echo(train_file(file, out, labels, method, seed, read, options, classes, maintenance))
