"""Run one chapter with papermill, and make the result fit to publish."""

import ast
import json
import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import papermill
from jupyter_client.manager import AsyncKernelManager
from nbformat import NotebookNode
from papermill.translators import PythonTranslator

from turnout_lib.book.build import kernel
from turnout_lib.book.build.forking import CAN_FORK, ForkingManager
from turnout_lib.book.build.sources import FILE_SETTINGS, Chapter
from turnout_lib.book.build.store import digest
from turnout_lib.errors import BuildError, InputError

KERNEL = "turnout-build"
#: The matplotlib backend that makes ``plt.show()`` put a figure into the notebook.
_INLINE_FIGURES = "module://matplotlib_inline.backend_inline"
_KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}
#: The metadata, of a page or of a cell, that says how it is rendered.
_RENDERING = ("myst", "mystnb")
_KERNEL_OPTIONS = (
    "--log-level=CRITICAL",
    "--HistoryManager.enabled=False",
    "--IPKernelApp.exec_lines=__import__('gc').set_threshold(100_000)",  # collecting less often speeds up imports
    f"--IPKernelApp.extra_extensions={kernel.__name__}",
    "--InlineBackend.figure_formats=[]",  # that extension draws the figures
)


def execute(
    chapter: Chapter, parameters: dict[str, Any], cache: Path, fork: bool = False
) -> tuple[NotebookNode, dict[str, str]]:
    """The executed notebook, and a digest of each of the user's modules that it imported.

    The notebook's ``metadata.turnout`` holds the chapter's ``result`` and any ``warnings``. ``fork`` saves time if
    this process will run several chapters: see ``forking``.
    """
    notebook = chapter.notebook()
    rendering = {key: notebook.metadata[key] for key in _RENDERING if key in notebook.metadata}
    notebook.metadata = NotebookNode(kernelspec=NotebookNode(_KERNELSPEC))
    modules = {}
    if any(cell.cell_type == "code" for cell in notebook.cells):
        with TemporaryDirectory() as folder, _kernel(Path(folder), cache) as listing:
            began = time.time()
            notebook = _run(chapter, notebook, parameters, Path(folder), fork)
            imported = map(Path, json.loads(listing.read_bytes()) if listing.exists() else [])
            for path in filter(Path.is_file, imported):
                saved_meanwhile = began < path.stat().st_mtime < time.time()  # then it may not be what the chapter ran
                modules[str(path)] = "" if saved_meanwhile else digest([path])
    facts = NotebookNode(result={}, warnings=[])
    notebook.metadata = NotebookNode(rendering, kernelspec=_KERNELSPEC, turnout=facts)
    notebook.cells = list(_tidy(notebook, parameters))
    return notebook, modules


@contextmanager
def _kernel(folder: Path, cache: Path) -> Iterator[Path]:
    """Offer a Jupyter kernel that is this interpreter on one thread, whatever kernels the user has installed.

    Yields the file in which that kernel lists the user's modules.
    """
    listing = folder / "modules.json"
    paths = {"TURNOUT_CACHE": str(cache.resolve()), kernel.IN_BUILD: str(listing), kernel.STARTED_IN: str(Path.cwd())}
    for name in ("TURNOUT_DATA", "PYTHONPATH"):  # the kernel works in another folder
        if os.environ.get(name):
            paths[name] = os.pathsep.join(str(Path(path).absolute()) for path in os.environ[name].split(os.pathsep))
    spec = {
        "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}", *_KERNEL_OPTIONS],
        "display_name": KERNEL,
        "language": "python",
        "env": dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        | {"MPLBACKEND": _INLINE_FIGURES}
        | {name: path.replace("$", "$$") for name, path in paths.items()},
    }
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    home = folder / "kernels" / KERNEL
    home.mkdir(parents=True)
    (home / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    before = os.environ.get("JUPYTER_PATH", "")
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [str(folder), before]))
    try:
        yield listing
    finally:
        os.environ["JUPYTER_PATH"] = before


def _run(
    chapter: Chapter, notebook: NotebookNode, parameters: dict[str, Any], folder: Path, fork: bool
) -> NotebookNode:
    """Run the chapter in its own folder, as JupyterLab does, so that it finds the modules and files beside it."""
    source = folder / "in.ipynb"
    target = folder / "out.ipynb"
    nbformat.write(notebook, source)
    try:
        papermill.execute_notebook(
            source,
            target,
            parameters,
            kernel_name=KERNEL,
            cwd=chapter.path.parent,
            progress_bar=False,
            request_save_on_cell_execute=False,
            autosave_cell_every=0,
            shutdown_kernel="immediate",
            kernel_manager_class=ForkingManager if fork and CAN_FORK else AsyncKernelManager,
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == InputError.__name__:
            raise InputError(f"{chapter.name}: {error.evalue}") from None
        if error.ename != "Unavailable":
            raise BuildError(
                f"{chapter.name}, cell {error.exec_count} failed: {error.ename}: {error.evalue}\n\n{error.source}"
            ) from None
    except RuntimeError as error:
        raise BuildError(f"{chapter.name}: {error}. It may have run out of memory.") from None
    return nbformat.read(target, 4)


def _tidy(notebook: NotebookNode, parameters: dict[str, Any]) -> Iterator[NotebookNode]:
    """The cells to publish, without local paths or warnings. They end where the chapter stopped for want of data."""
    shown = {
        key: Path(value).name if key in (*FILE_SETTINGS, "results") else value for key, value in parameters.items()
    }
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        cell.metadata = NotebookNode({key: cell.metadata[key] for key in _RENDERING if key in cell.metadata}, tags=tags)
        if "papermill-error-cell-tag" in tags:
            continue
        if "injected-parameters" in tags:
            cell.source = PythonTranslator.codify(shown, "The settings of this build")
            cell.metadata["mystnb"] = {"code_prompt_show": "Show the settings of this build"}
            tags.append("hide-input" if set(shown) - {"results"} else "remove-cell")
        if "self-check" in tags:
            # Its code may give the answer away, and in a build it would only be checking the book's own solution.
            tags.append("remove-cell")
        if "solution" in tags:
            cell.source = _without_explanation(cell.source)
            cell.metadata["mystnb"] = {"code_prompt_show": "Show a solution", "code_prompt_hide": "Hide the solution"}
        if "parameters" in tags:
            cell.metadata["mystnb"] = {"code_prompt_show": "Show this chapter's settings"}
        outputs = cell.get("outputs", [])
        stopped = any(output.output_type == "error" for output in outputs)
        notebook.metadata.turnout.warnings += [output.text for output in outputs if output.get("name") == "stderr"]
        outputs[:] = [output for output in outputs if output.output_type != "error" and output.get("name") != "stderr"]
        for output in outputs:
            facts = output.get("metadata", {})
            notebook.metadata.turnout.result.update(facts.pop("turnout_result", {}))
        yield cell
        if stopped:
            return


def _without_explanation(source: str) -> str:
    """A solution without its closing call of ``explain``, whose words follow as its output."""
    try:
        last = ast.parse(source).body[-1]
    except (SyntaxError, IndexError):  # a cell of IPython's own commands, or an empty one
        return source
    if not ast.unparse(last).startswith("explain("):
        return source
    return "\n".join(source.splitlines()[: last.lineno - 1]).rstrip()
