"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

Config = Annotated[Path | None, Option(metavar="FILE", help="Settings, in YAML.")]
Set = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="One setting; may be repeated.")]
Labels = Annotated[Path | None, Option(metavar="FILE", help="A separate table of labels.")]
Book = Annotated[Path | None, Option(metavar="DIR", help="Your own copy, made by 'turnout chapters'.")]
Seed = Annotated[int | None, Option(min=0, max=2**30, help="By default that of the settings, or 0.")]
RUNS = Path("_build/.turnout/runs")


def given_settings(config: Path | None, assignments: list[str] | None = None) -> dict[str, Any]:
    """The settings from ``--config`` and ``--set``, checked."""
    from turnout_lib.book.build.settings import checked_settings

    return checked_settings(config, assignments or ())
