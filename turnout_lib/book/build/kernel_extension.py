"""An IPython extension for the kernel in which a build runs a chapter."""

import json
import os
import re
import sys
import sysconfig
from functools import partial
from pathlib import Path
from typing import Any

#: This environment variable is set in a build's kernel, and only there are tables and figures also made as files.
#: It names the file in which the kernel lists the modules that the chapter has imported, one on a line.
IN_BUILD = "TURNOUT_BUILD"
#: The folder in which the build was started. A user's estimator may be imported from it.
STARTED_IN = "TURNOUT_STARTED_IN"
#: The folder in which experiments keep their finished runs, so that a build that is stopped doesn't lose them.
RUNS = "TURNOUT_CACHE"
#: Matches the path of an installed module, and of the temporary one that some versions of torch write at each import.
_INSTALLED = re.compile(r"(site|dist)-packages|_remote_module_non_scriptable")


def runs_folder() -> Path | None:
    """Where this chapter keeps its experiments' finished runs. Outside a build, they aren't kept."""
    return Path(os.environ[RUNS]) if os.environ.get(RUNS) else None


def load_ipython_extension(shell: Any) -> None:
    """Note what each cell imports, and give files to the figures and tables that are displayed without ``show``."""
    sys.path.append(os.environ[STARTED_IN])
    shell.events.register("post_run_cell", partial(_list_modules, set(), Path(os.environ[IN_BUILD])))
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type_by_name("matplotlib.figure", "Figure", _figure)
    for module in ("pandas", "pandas.core.frame"):  # in pandas 3, and before it
        formatter.for_type_by_name(module, "DataFrame", _table)


def _list_modules(seen: set[str], listing: Path, result: Any) -> None:
    """Add the user's own modules that a cell has imported: those that are not Python's, ours, pip's or conda's."""
    not_theirs = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[2]) + os.sep, sys.base_prefix + r"\DLLs")
    new = set(sys.modules) - seen
    seen |= new
    with listing.open("a", encoding="ascii") as lines:
        for name in new:
            file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
            if isinstance(file, str) and not file.startswith(not_theirs) and not _INSTALLED.search(file):
                print(json.dumps(str(Path(file).absolute())), file=lines)


def _figure(canvas: Any) -> Any:
    from turnout_lib.book.pages import show

    return show.figure_bundle(canvas)


def _table(frame: Any) -> Any:
    from turnout_lib.book.pages import show

    return {}, show.table_metadata(frame, "", index=True)
