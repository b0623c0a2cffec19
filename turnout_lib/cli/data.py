"""Commands that look at a file, or simulate one."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from turnout_lib.cli.options import Config, Labels, Seed, Set, given_settings
from turnout_lib.notes import counted

app = typer.Typer()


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

    data = read_any(file, labels, read_options(given_settings(config, assignments)))
    facts = summarise(data)
    typer.echo(
        json.dumps(facts | {"skipped": data.skipped.to_dict("records")}, indent=1) if as_json else describe(facts)
    )


@app.command()
def simulate(
    kind: Annotated[str, Argument(help="zyj7, s700k, zd6, history or logs.")],
    out: Annotated[Path, Option(metavar="FILE", help="CSV, TSV, xlsx or Parquet; for logs, also a folder.")],
    count: Annotated[int, Option(min=1, max=1_000_000, help="Throws or logs; in a history, for each machine.")] = 600,
    machines: Annotated[int | None, Option(min=1, max=10_000)] = None,
    fault_share: Annotated[float, Option(min=0, max=1, help="The share of a fleet's throws that are faults.")] = 0.6,
    seed: Seed = None,
    config: Config = None,
) -> None:
    """Write simulated, labelled data."""
    from turnout_lib.simulate.kinds import simulate as make
    from turnout_lib.writers import write_simulated

    settings = given_settings(config)
    data = make(kind, count, machines, fault_share, int(settings.get("seed", 0)) if seed is None else seed)
    write_simulated(data, out)
    typer.echo(f"Wrote {out}: {data.source}, {counted(len(data), 'record')}.")
