"""Run one chapter with papermill, and make the result fit to publish."""

import ast
import json
import logging
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import papermill
from nbformat import NotebookNode
from papermill.translators import PythonTranslator

from turnout_lib.book.build.kernels import Kernels
from turnout_lib.book.build.sources import FILE_SETTINGS, Chapter
from turnout_lib.book.build.store import digest
from turnout_lib.errors import BuildError, InputError

#: On a busy Windows machine a kernel can take longer to start than papermill's minute. One that dies is noticed at once.
_KERNEL_START_S = 600
_KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}
#: The metadata, of a page or of a cell, that says how it is rendered.
_RENDERING = ("myst", "mystnb")


def execute(chapter: Chapter, parameters: dict[str, Any], kernels: Kernels) -> tuple[NotebookNode, dict[str, str]]:
    """The executed notebook, and a digest of each of the user's modules that it imported.

    The notebook's ``metadata.turnout`` holds the chapter's ``result`` and any ``warnings``.
    """
    notebook = chapter.notebook()
    rendering = {key: notebook.metadata[key] for key in _RENDERING if key in notebook.metadata}
    notebook.metadata = NotebookNode(kernelspec=NotebookNode(_KERNELSPEC))
    modules = {}
    if any(cell.cell_type == "code" for cell in notebook.cells):
        with TemporaryDirectory() as folder:
            listing = Path(folder, "modules.jsonl")
            listing.touch()
            began = time.time()
            notebook = _run(chapter, notebook, parameters, Path(folder), kernels.manager_class(listing))
            modules = _digests(listing, began)
    facts = NotebookNode(result={}, warnings=[])
    notebook.metadata = NotebookNode(rendering, kernelspec=_KERNELSPEC, turnout=facts)
    notebook.cells = list(_tidy(notebook, parameters))
    return notebook, modules


def _digests(listing: Path, began: float) -> dict[str, str]:
    """Each listed module's digest. It is empty for one saved since the chapter ``began``, which may not be what ran."""
    listed = (Path(json.loads(line)) for line in sorted(listing.read_bytes().splitlines()))
    return {
        str(path): "" if began < path.stat().st_mtime < time.time() else digest([path])
        for path in listed
        if path.is_file()
    }


def _run(
    chapter: Chapter, notebook: NotebookNode, parameters: dict[str, Any], folder: Path, manager_class: type
) -> NotebookNode:
    """Run the chapter in its own folder, as JupyterLab does, so that it finds the modules and files beside it."""
    source = folder / "in.ipynb"
    target = folder / "out.ipynb"
    nbformat.write(notebook, source)
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    try:
        papermill.execute_notebook(
            source,
            target,
            parameters,
            resources={"metadata": {"path": str(chapter.path.parent)}},  # papermill's cwd would move every thread
            progress_bar=False,
            start_timeout=_KERNEL_START_S,
            request_save_on_cell_execute=False,
            autosave_cell_every=0,
            shutdown_kernel="immediate",
            kernel_manager_class=manager_class,
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == InputError.__name__:
            raise InputError(f"{chapter.name}: {error.evalue}") from None
        if error.ename != "Unavailable":  # with that, a page ends early because the data can't support the rest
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
