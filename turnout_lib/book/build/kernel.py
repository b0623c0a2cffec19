"""An IPython extension for the kernel in which a build runs a chapter."""

from typing import Any

#: This environment variable is set in a build's kernel. Only there are tables and figures also made as files.
IN_BUILD = "TURNOUT_BUILD"


def load_ipython_extension(shell: Any) -> None:
    """Give files to the figures and tables that a chapter displays without ``show``. Neither library is loaded for it."""
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type_by_name("matplotlib.figure", "Figure", _figure)
    for module in ("pandas", "pandas.core.frame"):  # in pandas 3, and before it
        formatter.for_type_by_name(module, "DataFrame", _table)


def _figure(canvas: Any) -> Any:
    from turnout_lib.book.pages import show

    return show.figure_bundle(canvas)


def _table(frame: Any) -> Any:
    from turnout_lib.book.pages import show

    return {}, show.table_metadata(frame, "", index=True)
