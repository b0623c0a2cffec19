"""Run one chapter with papermill, and make the result fit to publish."""

import ast
import json
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import papermill
from nbformat import NotebookNode
from papermill.translators import PythonTranslator

from turnout_lib.book.build import kernel
from turnout_lib.book.build.sources import FILE_SETTINGS, Chapter
from turnout_lib.errors import BuildError, InputError

KERNEL = "turnout-build"
#: The matplotlib backend that makes ``plt.show()`` put a figure into the notebook.
_INLINE_FIGURES = "module://matplotlib_inline.backend_inline"
_PLAIN_FIGURE = "A figure drawn by the code of this cell"


@contextmanager
def _kernel(cache: Path) -> Iterator[None]:
    """Offer a Jupyter kernel that is this interpreter on one thread, whatever kernels the user has installed."""
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    spec = {
        "argv": [
            sys.executable,
            "-m",
            "ipykernel_launcher",
            "-f",
            "{connection_file}",
            "--log-level=CRITICAL",
            "--HistoryManager.enabled=False",
            "--IPKernelApp.exec_lines=__import__('gc').set_threshold(100_000)",  # collecting less often speeds up imports
            f"--IPKernelApp.extra_extensions={kernel.__name__}",
        ],
        "display_name": KERNEL,
        "language": "python",
        "env": threads
        | {
            "TURNOUT_CACHE": str(cache.resolve()).replace("$", "$$"),
            "MPLBACKEND": _INLINE_FIGURES,
            kernel.IN_BUILD: "1",
        },
    }
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    before = os.environ.get("JUPYTER_PATH", "")
    with TemporaryDirectory() as folder:
        home = Path(folder, "kernels", KERNEL)
        home.mkdir(parents=True)
        (home / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [folder, before]))
        try:
            yield
        finally:
            os.environ["JUPYTER_PATH"] = before


def execute(chapter: Chapter, parameters: dict[str, Any], cache: Path) -> NotebookNode:
    """The executed notebook. ``metadata.turnout`` holds the chapter's ``result`` and any ``warnings``."""
    notebook = chapter.notebook()
    kernelspec = dict(notebook.metadata["kernelspec"])
    if any(cell.cell_type == "code" for cell in notebook.cells):
        with _kernel(cache):
            notebook = _run(chapter, notebook, parameters)
    notebook.metadata = NotebookNode(kernelspec=kernelspec, turnout=NotebookNode(result={}, warnings=[]))
    notebook.cells = list(_tidy(notebook, parameters))
    return notebook


def _run(chapter: Chapter, notebook: NotebookNode, parameters: dict[str, Any]) -> NotebookNode:
    with TemporaryDirectory() as folder:
        source = Path(folder, "in.ipynb")
        target = Path(folder, "out.ipynb")
        nbformat.write(notebook, source)
        try:
            papermill.execute_notebook(
                source,
                target,
                parameters,
                kernel_name=KERNEL,
                progress_bar=False,
                request_save_on_cell_execute=False,
                autosave_cell_every=0,
                shutdown_kernel="immediate",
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
    """The cells without local paths or warnings, as far as the chapter could run on its data."""
    shown = {
        key: Path(value).name if key in (*FILE_SETTINGS, "results") else value for key, value in parameters.items()
    }
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        cell.metadata = NotebookNode(tags=tags)
        if "papermill-error-cell-tag" in tags:
            continue
        if "injected-parameters" in tags:
            cell.source = PythonTranslator.codify(shown, "The settings of this build")
            cell.metadata["mystnb"] = {"code_prompt_show": "Show the settings of this build"}
            tags.append("hide-input" if set(shown) - {"results"} else "remove-cell")
        if "self-check" in tags:
            # Its code may give the answer away, and in a build its output is about the solution.
            tags += ["hide-input", "remove-output"]
            cell.metadata["mystnb"] = {"code_prompt_show": "Show the self-check"}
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
            if "image/png" in output.get("data", {}):
                alt = facts["alt"] = facts.get("alt") or facts.get("image/png", {}).get("alt") or _PLAIN_FIGURE
                cell.metadata.setdefault("mystnb", {})["image"] = {"alt": alt, "classes": "book-figure"}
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
