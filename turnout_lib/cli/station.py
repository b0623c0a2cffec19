"""Commands that diagnose throws and keep a station's store."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from turnout_lib.cli.options import Config, Set, given_settings

if TYPE_CHECKING:
    from turnout_lib.readers.options import ReadOptions
    from turnout_lib.station.commands import Flags

app = typer.Typer()
Station = Annotated[Path, Argument(metavar="DIR", help="Made by 'turnout diagnose --station DIR'.")]
Import = Annotated[str, Argument(metavar="FILE", help="Its name, or its number in imports.csv.")]
Notify = Annotated[
    list[str] | None,
    Option(metavar="URL", help="Send each new or returned fault to this Apprise URL; may be repeated."),
]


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
    yes: Annotated[bool, Option("--yes", help="Add the file even if it doesn't seem to fit the station.")] = False,
    notify: Notify = None,
    assignments: Set = None,
    config: Config = None,
) -> None:
    """Flag, explain and name abnormal operations, and rank the turnouts. No labels are needed."""
    from turnout_lib.station.commands import Files, diagnose_file

    files = Files(file, history, model, maintenance, station)
    typer.echo(diagnose_file(files, out, *_settings(config, assignments, notify, yes)))


@app.command()
def serve(
    station: Station,
    port: Annotated[int | None, Option(min=0, max=65535, help="By default 8760, or a free one.")] = None,
    watch: Annotated[Path | None, Option(metavar="FOLDER", help="Add the exports that arrive here.")] = None,
    notify: Notify = None,
    assignments: Set = None,
    config: Config = None,
) -> None:
    """Start a station's review page, on this computer alone."""
    from turnout_lib.station.serve.server import serve as start

    start(station, port, watch, *_settings(config, assignments, notify), typer.echo)


@app.command()
def export(station: Station, out: Annotated[Path, Option(metavar="DIR")], config: Config = None) -> None:
    """Write everything that a station's store holds as CSV."""
    from turnout_lib.station.export import export_station

    given_settings(config)
    typer.echo(f"Wrote {', '.join(export_station(station, out))} to {out}.")


@app.command()
def withdraw(station: Station, file: Import, config: Config = None) -> None:
    """Take a file out of a station's store, as if it had never been added."""
    from turnout_lib.station.upkeep import withdraw_file

    given_settings(config)
    typer.echo(withdraw_file(station, file))


@app.command()
def accept(station: Station, file: Import, config: Config = None) -> None:
    """Add a file that a station's store has held, or undo its withdrawal."""
    from turnout_lib.station.upkeep import accept_file

    given_settings(config)
    typer.echo(accept_file(station, file))


@app.command()
def backup(station: Station, file: Path, config: Config = None) -> None:
    """Write a whole station into one file, even while it is in use."""
    from turnout_lib.station.upkeep import back_up_station

    given_settings(config)
    typer.echo(back_up_station(station, file))


@app.command()
def restore(file: Path, station: Annotated[Path, Argument(metavar="DIR")], config: Config = None) -> None:
    """Make a station what a backup holds. The store that was there is kept."""
    from turnout_lib.station.upkeep import restore_station

    given_settings(config)
    typer.echo(restore_station(file, station))


def _settings(
    config: Path | None, assignments: list[str] | None, notify: list[str] | None, yes: bool = False
) -> tuple["ReadOptions", "Flags"]:
    """How to read files, and the command's other options. ``--set station.KEY=none`` asks for that setting's default."""
    from turnout_lib.book.build.settings import read_options, station_options
    from turnout_lib.station.commands import Flags

    keys = {one: re.fullmatch(r"\s*station\.(.+?)\s*=\s*(?i:none)\s*", one) for one in assignments or ()}
    unset = [key[1] for key in keys.values() if key]
    settings = given_settings(config, [one for one, key in keys.items() if not key])
    for name in unset:
        (settings.get("station") or {}).pop(name, None)
    return read_options(settings), Flags(station_options(settings), unset, notify or (), yes)
