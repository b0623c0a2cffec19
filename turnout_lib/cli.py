"""The ``turnout`` command. Each command imports what it needs when it runs, so that ``--help`` is instant."""

import gc
import io
import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from turnout_lib.errors import BuildError, InputError

app = typer.Typer(
    help="Railway turnout fault diagnosis.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
Config = Annotated[Path | None, Option(metavar="FILE", help="Settings, in YAML.")]
Set = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="One setting; may be repeated.")]
Labels = Annotated[Path | None, Option(metavar="FILE", help="A separate table of labels.")]
Book = Annotated[Path | None, Option(metavar="DIR", help="Your own copy, made by 'turnout chapters'.")]
Seed = Annotated[int, Option(min=0, max=2**30)]
RUNS = Path("_build/.turnout/runs")
#: At Python's own 700, looking for garbage among the libraries' objects takes a tenth of a short command.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def _settings(config: Path | None, assignments: list[str] | None = None) -> dict[str, Any]:
    from turnout_lib.book.build.settings import checked_settings

    return checked_settings(config, assignments or ())


@app.command()
def build(
    chapters: Annotated[list[str] | None, Argument(metavar="[CHAPTER]...", help="By default, all.")] = None,
    quick: Annotated[bool, Option("--quick", help="Cut training short, to check that everything runs.")] = False,
    curves: Annotated[
        Path | None, Option(metavar="PATH", help="Run the curve chapters on this export or station.")
    ] = None,
    logs: Annotated[Path | None, Option(metavar="PATH", help="Run the log chapters on this table or folder.")] = None,
    labels: Labels = None,
    assignments: Set = None,
    out: Annotated[Path, Option(metavar="DIR")] = Path("_build"),
    book: Book = None,
    jobs: Annotated[int | None, Option(min=1, help="Chapters at a time; by default one for each core.")] = None,
    config: Config = None,
) -> None:
    """Run the chapters and render the site."""
    from turnout_lib.book.build.settings import load_settings
    from turnout_lib.book.build.site import build as build_book
    from turnout_lib.files import SHIPPED

    if curves:
        from turnout_lib.station.commands import curves_for_book

        curves = curves_for_book(curves)
    page = build_book(
        chapters or (),
        out=out,
        quick=quick,
        curves=curves,
        logs=logs,
        labels=labels,
        settings=load_settings(config, assignments or ()),
        book=book or SHIPPED,
        workers=jobs,
        report=typer.echo,
    )
    typer.echo(f"Open {page}")


@app.command()
def inspect(
    file: Path,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with every skipped row.")] = False,
    labels: Labels = None,
    assignments: Set = None,
    config: Config = None,
) -> None:
    """Say what was read from a file of curves or logs, and what was skipped."""
    from turnout_lib.book.build.settings import read_options
    from turnout_lib.readers.summary import describe, read_any, summarise

    data = read_any(file, labels, read_options(_settings(config, assignments)))
    facts = summarise(data)
    typer.echo(
        json.dumps(facts | {"skipped": data.skipped.to_dict("records")}, indent=1) if as_json else describe(facts)
    )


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

    settings = _settings(config, assignments)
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

    settings = _settings(config, assignments)
    start(station, port, watch, read_options(settings), station_options(settings), typer.echo)


@app.command()
def export(
    station: Annotated[Path, Argument(metavar="DIR", help="Made by 'turnout diagnose --station DIR'.")],
    out: Annotated[Path, Option(metavar="DIR")],
    config: Config = None,
) -> None:
    """Write everything that a station's store holds as CSV."""
    from turnout_lib.station.register.export import export_station

    _settings(config)
    typer.echo(f"Wrote {', '.join(export_station(station, out))} to {out}.")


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

    settings = _settings(config, assignments)
    seed = int(settings.get("seed", 0))
    read = read_options(settings)
    options = station_options(settings)
    typer.echo(train_file(file, out, labels, method, seed, read, options, classes, maintenance))


@app.command()
def simulate(
    kind: Annotated[str, Argument(help="zyj7, s700k, zd6, history or logs.")],
    out: Annotated[Path, Option(metavar="FILE", help="CSV, TSV, xlsx or Parquet; for logs, also a folder.")],
    count: Annotated[int, Option(min=1, max=1_000_000, help="Throws or logs; in a history, for each machine.")] = 600,
    machines: Annotated[int | None, Option(min=1, max=10_000)] = None,
    fault_share: Annotated[float, Option(min=0, max=1, help="The share of a fleet's throws that are faults.")] = 0.6,
    seed: Seed = 0,
    config: Config = None,
) -> None:
    """Write simulated, labelled data."""
    from turnout_lib.simulate.kinds import simulate as make
    from turnout_lib.writers import write_simulated

    data = make(kind, count, machines, fault_share, seed or int(_settings(config).get("seed", 0)))
    write_simulated(data, out)
    typer.echo(f"Wrote {out}: {data.source}, {len(data):,} records.")


@app.command()
def record(
    studies: Annotated[list[str] | None, Argument(metavar="[STUDY]...", help="By default, all.")] = None,
    check: Annotated[
        bool, Option("--check", help="Only list the stale records; exit with 1 if there are any.")
    ] = False,
    methods: Annotated[list[str] | None, Option("--method", metavar="NAME", help="Run this one, stale or not.")] = None,
    afresh: Annotated[bool, Option("--afresh", help="Run every method, stale or not.")] = False,
    out: Annotated[Path | None, Option(metavar="DIR", help="By default, the book's own data/recorded.")] = None,
    cache: Annotated[Path, Option(metavar="DIR", help="Finished runs are kept here, so a killed run resumes.")] = RUNS,
    jobs: Annotated[int, Option(help="Runs at a time; by default one for each core.")] = -1,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")] = None,
    config: Config = None,
) -> None:
    """Bring the recorded results up to date: run each method whose behaviour, settings or data have changed."""
    from turnout_lib.studies.records.recording import check_records, on_cluster, record_studies
    from turnout_lib.studies.records.store import RECORDED

    _settings(config)
    if check:
        stale = check_records(studies or (), out or RECORDED)
        typer.echo("\n".join(stale) or "Every record is current.")
        raise typer.Exit(1 if stale else 0)
    with on_cluster(cluster):
        record_studies(studies or (), methods or (), afresh, out or RECORDED, typer.echo, cache_dir=cache, workers=jobs)


@app.command()
def chapters(folder: Path, config: Config = None) -> None:
    """Make an editable copy of the book."""
    from turnout_lib.book.course.lab import copy_book

    _settings(config)
    copy_book(folder)
    typer.echo(
        f"Copied. Edit it with 'turnout lab --book {folder}', and build it with 'turnout build --book {folder}'."
    )


@app.command()
def notebooks(folder: Path, book: Book = None, config: Config = None) -> None:
    """Write student notebooks: the chapters with starter code, but no solutions or quiz answers."""
    from turnout_lib.book.course.handouts import write_handouts
    from turnout_lib.files import SHIPPED

    _settings(config)
    typer.echo(f"Wrote {len(write_handouts(book or SHIPPED, folder))} notebooks to {folder}.")


@app.command()
def translations(
    stamp: Annotated[list[str] | None, Option(metavar="CHAPTER", help="Declare this translation current.")] = None,
    book: Book = None,
    config: Config = None,
) -> None:
    """List the passages whose Chinese has fallen behind the English, and exit with 1 if there are any."""
    from turnout_lib.book.build.translation import review
    from turnout_lib.files import SHIPPED

    _settings(config)
    behind = review(book or SHIPPED, stamp or ())
    typer.echo("\n\n".join(behind) or "Every translation is current.")
    raise typer.Exit(1 if behind else 0)


@app.command()
def assign(
    out: Annotated[Path, Option(metavar="DIR", help="For students/ and keys/.")],
    students: Annotated[int, Option(min=0, max=1000, help="How many, if no names are given.")] = 0,
    names: Annotated[Path | None, Option(metavar="FILE", help="A student's name on each line.")] = None,
    kind: Annotated[str, Option(help="zyj7, s700k or zd6.")] = "zd6",
    seed: Annotated[int | None, Option(min=0, help="By default drawn at random, so that keys stay secret.")] = None,
    config: Config = None,
) -> None:
    """Make a different simulated data set and answer key for each student."""
    from turnout_lib.book.course.assignments import assign as make
    from turnout_lib.book.course.assignments import read_roll

    _settings(config)
    roll = read_roll(names) if names else [""] * students
    seed = make(roll, out, kind, seed)
    typer.echo(f"Wrote {len(roll)} simulated sets to {out / 'students'}, with seed {seed}. Keep {out / 'keys'} secret.")


@app.command()
def mark(
    key: Annotated[Path, Argument(help="One student's key, or the folder that 'turnout assign' wrote.")],
    answers: Annotated[Path, Argument(help="That student's table, or a folder or zip of the whole class's work.")],
    out: Annotated[Path, Option(metavar="FILE", help="The class's gradebook: CSV or xlsx.")] = Path("gradebook.csv"),
    config: Config = None,
) -> None:
    """Score a student's answers against their key, or mark a whole class into a gradebook."""
    from turnout_lib.book.build.settings import read_options
    from turnout_lib.book.course import marking

    options = read_options(_settings(config))
    typer.echo(marking.mark_class(key, answers, out, options) if key.is_dir() else marking.mark(key, answers, options))


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: typer.Context, book: Annotated[Path, Option(metavar="DIR")] = Path(), config: Config = None) -> None:
    """Open a book's chapters, or student notebooks, in JupyterLab. Further options go to JupyterLab."""
    from turnout_lib.book.course.lab import open_lab

    _settings(config)
    raise typer.Exit(open_lab(book, context.args))


def main() -> None:
    """Run the command. Bad input exits with 2, and a failed build or write with 1; neither shows a traceback."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except (InputError, BuildError, OSError, MemoryError) as error:
        typer.echo(f"turnout: {str(error) or 'out of memory'}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 1)
