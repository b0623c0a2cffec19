"""Commands that build the book, copy it and keep its records current."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from turnout_lib.cli.options import RUNS, Book, Config, Labels, Set, given_settings

app = typer.Typer()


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
    pdf: Annotated[bool, Option("--pdf", help="Also write book.pdf. It needs the 'pdf' extra.")] = False,
    book: Book = None,
    jobs: Annotated[int | None, Option(min=1, help="Chapters at a time; by default, cores plus one.")] = None,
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
        pdf=pdf,
        report=typer.echo,
    )
    typer.echo(f"Open {page}")


@app.command()
def chapters(folder: Path, config: Config = None) -> None:
    """Make an editable copy of the book."""
    from turnout_lib.book.course.lab import copy_book

    given_settings(config)
    copy_book(folder)
    typer.echo(
        f"Copied. Edit it with 'turnout lab --book {folder}', and build it with 'turnout build --book {folder}'."
    )


@app.command()
def translations(
    stamp: Annotated[list[str] | None, Option(metavar="CHAPTER", help="Declare this translation current.")] = None,
    book: Book = None,
    config: Config = None,
) -> None:
    """List the passages whose Chinese has fallen behind the English, and exit with 1 if there are any."""
    from turnout_lib.book.build.translation import review
    from turnout_lib.files import SHIPPED

    given_settings(config)
    behind = review(book or SHIPPED, stamp or ())
    typer.echo("\n\n".join(behind) or "Every translation is current.")
    raise typer.Exit(1 if behind else 0)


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
    from turnout_lib.evaluation.runner import on_cluster
    from turnout_lib.studies.records.recording import check_records, record_studies
    from turnout_lib.studies.records.store import RECORDED

    given_settings(config)
    if check:
        stale = check_records(studies or (), out or RECORDED)
        typer.echo("\n".join(stale) or "Every record is current.")
        raise typer.Exit(1 if stale else 0)
    with on_cluster(cluster):
        record_studies(studies or (), methods or (), afresh, out or RECORDED, typer.echo, cache_dir=cache, workers=jobs)
