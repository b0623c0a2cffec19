"""The ``turnout`` command. Each command imports what it needs when it runs, so that ``--help`` is instant."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from turnout_lib.cli import book, course, data, models, station
from turnout_lib.errors import BuildError, InputError

#: At Python's own 700, looking for garbage among the libraries' objects takes a tenth of a short command.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

app = typer.Typer(
    help="Railway turnout fault diagnosis.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (data, station, models, book, course):
    app.add_typer(commands.app)


@app.callback(invoke_without_command=True)
def _options(asked: Annotated[bool, typer.Option("--version", help="Say which release this is.")] = False) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"turnout {version('turnout-lib')}")
        raise typer.Exit


def main() -> None:
    """Run the command. Bad input exits with 2, and a failed build or write with 1; neither shows a traceback."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # nor need Python look through them all again as it ends
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except (InputError, BuildError, OSError, MemoryError) as error:
        typer.echo(f"turnout: {str(error) or 'out of memory'}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 1)
