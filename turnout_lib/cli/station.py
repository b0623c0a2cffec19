"""Commands that diagnose throws and keep a station's store."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from turnout_lib.cli.options import Config, Set, given_settings

app = typer.Typer()


@app.command()
def diagnose(
    file: Path,
    out: Annotated[Path, Option(metavar="DIR", help="For report.html, operations.csv and turnouts.csv.")],
    history: Annotated[Path | None, Option(metavar="FILE", help="Earlier throws that say what is healthy.")] = None,
    model: Annotated[Path | None, Option(metavar="FILE", help="Made by 'turnout train'.")] = None,
    maintenance: Annotated[Path | None, Option(metavar="FILE", help="A table of turnout and date.")] = None,
    station: Annotated[
        Path | None, Option(metavar="DIR", help="Add the file to this station's store, and write alarms.csv too.")
    ] = None,
    assignments: Set = None,
    config: Config = None,
) -> None:
    """Flag, explain and name abnormal operations, and rank the turnouts. No labels are needed."""
    from turnout_lib.book.build.settings import read_options, station_options
    from turnout_lib.station.commands import Files, diagnose_file

    settings = given_settings(config, assignments)
    files = Files(file, history, model, maintenance, station)
    typer.echo(diagnose_file(files, out, read_options(settings), station_options(settings)))


@app.command()
def serve(
    station: Annotated[Path, Argument(metavar="DIR", help="Made by 'turnout diagnose --station DIR'.")],
    port: Annotated[int | None, Option(min=0, max=65535, help="By default 8760, or a free one.")] = None,
    watch: Annotated[Path | None, Option(metavar="FOLDER", help="Add the exports that arrive here.")] = None,
    assignments: Set = None,
    config: Config = None,
) -> None:
    """Start a station's review page, on this computer alone."""
    from turnout_lib.book.build.settings import read_options, station_options
    from turnout_lib.station.serve.server import serve as start

    settings = given_settings(config, assignments)
    start(station, port, watch, read_options(settings), station_options(settings), typer.echo)


@app.command()
def export(
    station: Annotated[Path, Argument(metavar="DIR", help="Made by 'turnout diagnose --station DIR'.")],
    out: Annotated[Path, Option(metavar="DIR")],
    config: Config = None,
) -> None:
    """Write everything that a station's store holds as CSV."""
    from turnout_lib.station.export import export_station

    given_settings(config)
    typer.echo(f"Wrote {', '.join(export_station(station, out))} to {out}.")
