"""The process in which Jupyter Book renders the site. It starts with the build, to load its libraries while chapters run.

It then waits for one line of input, which names the folder to work in. If its input ends instead, so does it.
"""

import gc
import json
import os
import sys
from importlib import import_module

import turnout_lib
from turnout_lib.book.build.imports import import_jsonschema

#: The argument that makes it load our own library too, for a book that has a reference page.
WITH_LIBRARY = "--with-library"
#: The slowest of the modules that Jupyter Book would load only once it has been asked to build.
_LOADED_LATE = ("jupyter_book.sphinx", "myst_nb.sphinx_ext", "sphinx.builders.linkcheck", "sphinx_book_theme")


def main() -> None:
    """Load, wait and render. The exit status isn't 0 if Sphinx gave any warning."""
    gc.set_threshold(100_000)  # collecting garbage less often speeds up imports and parsing
    import_jsonschema()
    from jupyter_book.cli.main import main as jupyter_book

    for module in _LOADED_LATE:
        import_module(module)
    if WITH_LIBRARY in sys.argv:
        for name in turnout_lib.__all__:
            getattr(turnout_lib, name)
    gc.freeze()  # one of Sphinx's extensions looks through every object that isn't frozen
    if request := sys.stdin.readline():
        os.chdir(json.loads(request))
        jupyter_book(["build", "source", "--path-output", ".", "-W", "--keep-going", "-q"], standalone_mode=False)
    sys.stderr.flush()
    os._exit(0)  # tidying up all those libraries would take a second


if __name__ == "__main__":
    main()
