"""Commands for teaching."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from turnout_lib.cli.options import Book, Config, given_settings
from turnout_lib.notes import counted

app = typer.Typer()

Handouts = Annotated[Path, Option(metavar="DIR", help="For students/ and keys/.")]
Students = Annotated[int, Option(min=0, max=1000, help="How many, if no names are given.")]
Names = Annotated[Path | None, Option(metavar="FILE", help="A student's name on each line, or a table of them.")]
SecretSeed = Annotated[int | None, Option(min=0, help="By default drawn at random, so that keys stay secret.")]


@app.command()
def notebooks(folder: Path, book: Book = None, config: Config = None) -> None:
    """Write student notebooks: the chapters with starter code, but no solutions or quiz answers."""
    from turnout_lib.book.course.handouts import write_handouts
    from turnout_lib.files import SHIPPED

    given_settings(config)
    typer.echo(f"Wrote {len(write_handouts(book or SHIPPED, folder))} notebooks to {folder}.")


@app.command()
def assign(
    out: Handouts,
    students: Students = 0,
    names: Names = None,
    kind: Annotated[str | None, Option(help="zyj7, s700k or zd6. By default they take turns.")] = None,
    seed: SecretSeed = None,
    config: Config = None,
) -> None:
    """Make a different simulated data set and answer key for each student."""
    from turnout_lib.book.course.assignments import assign as make
    from turnout_lib.book.course.roll import read_roll

    given_settings(config)
    roll = read_roll(names) if names else [""] * students
    seed = make(roll, out, kind, seed)
    typer.echo(
        f"Wrote {counted(len(roll), 'simulated set')} to {out / 'students'}, with seed {seed}. Keep {out / 'keys'} secret."
    )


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

    options = read_options(given_settings(config))
    typer.echo(marking.mark_class(key, answers, out, options) if key.is_dir() else marking.mark(key, answers, options))


@app.command()
def exam(
    out: Handouts,
    students: Students = 0,
    names: Names = None,
    paper: Annotated[str, Option(help="exam, curves (the curve-reading test) or no-circuits.")] = "exam",
    seed: SecretSeed = None,
    config: Config = None,
) -> None:
    """Set a different railway exam, or curve-reading test, for each student, with keys."""
    from turnout_lib.book.course.exam.papers import set_papers
    from turnout_lib.book.course.roll import read_roll

    given_settings(config)
    roll = read_roll(names) if names else [""] * students
    seed = set_papers(roll, out, paper, seed)
    typer.echo(
        f"Wrote {counted(len(roll), 'paper')} to {out / 'students'}, with seed {seed}. Keep {out / 'keys'} secret."
    )


@app.command()
def mark_exam(
    papers: Annotated[Path, Argument(help="The folder that 'turnout exam' wrote.")],
    answers: Annotated[Path, Argument(help="A folder or zip of the class's answer sheets.")],
    out: Annotated[Path, Option(metavar="FILE", help="The gradebook: CSV or xlsx.")] = Path("exam-marks.csv"),
    config: Config = None,
) -> None:
    """Mark a class's answers to an exam or curve-reading test into a gradebook."""
    from turnout_lib.book.build.settings import read_options
    from turnout_lib.book.course.exam.sheets import mark_papers

    typer.echo(mark_papers(papers, answers, out, read_options(given_settings(config))))


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(context: typer.Context, book: Annotated[Path, Option(metavar="DIR")] = Path(), config: Config = None) -> None:
    """Open a book's chapters, or student notebooks, in JupyterLab. Further options go to JupyterLab."""
    from turnout_lib.book.course.lab import open_lab

    given_settings(config)
    raise typer.Exit(open_lab(book, context.args))


@app.command()
def hub(
    folder: Path,
    names: Annotated[Path, Option(metavar="FILE", help="A student's name on each line, or a table of them.")],
    book: Book = None,
    config: Config = None,
) -> None:
    """Set up a JupyterHub for a class: its settings, the students' notebooks and a password for each student."""
    from turnout_lib.book.course.hub import CONFIG, PASSWORDS, write_hub
    from turnout_lib.book.course.roll import read_roll
    from turnout_lib.files import SHIPPED

    given_settings(config)
    added = write_hub(book or SHIPPED, read_roll(names), folder)
    typer.echo(
        f"Added {counted(added, 'login')} to {folder / PASSWORDS}. As root, start the hub with 'jupyterhub -f {folder / CONFIG}'."
    )
