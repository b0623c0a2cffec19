"""A process that loads the libraries once, and then forks a kernel for each chapter.

Importing them takes longer than most chapters' own work. Each chapter still gets a new process, so none can affect the
next. Each line of input gives a kernel's arguments, environment and folder, and is answered with the id of its process.
This process ends when its input does, and a kernel ends with its parent.
"""

import gc
import json
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import turnout_lib

#: What most chapters load besides the library's public names, or what the kernel itself loads only as it starts.
_MODULES = (
    "ipykernel.kernelapp",
    "ipykernel.debugger",
    "matplotlib.backends.backend_svg",
    "matplotlib_inline.backend_inline",
    "torch._dynamo",  # the first optimiser loads it, which takes as long as torch itself
    "turnout_lib.book.pages.lesson",
    "turnout_lib.book.pages.page",
)


def main() -> None:
    """Answer requests until the input ends."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever else is printed must not be taken for an answer
    _load_libraries()
    signal.signal(signal.SIGCHLD, _reap_kernels)
    for request in sys.stdin:
        if pid := os.fork():
            print(pid, file=answers, flush=True)
        else:
            answers.close()
            _become_kernel(*json.loads(request))
    os._exit(0)  # tidying up all those libraries would take a second


def _load_libraries() -> None:
    gc.disable()
    os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # or the debugger, which a build never uses, prints a warning
    for module in _MODULES:
        import_module(module)
    for name in turnout_lib.__all__:
        getattr(turnout_lib, name)
    import_module("numba").njit(lambda: None)()  # numba loads its compiler at the first call, even of cached code
    gc.freeze()  # a kernel's collector would otherwise touch, and so copy, all of this memory
    gc.enable()


def _reap_kernels(*_: Any) -> None:
    """Collect every kernel that has ended. Two that end together may raise only one signal."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _become_kernel(arguments: list[str], environment: dict[str, str], folder: str) -> None:
    from ipykernel.kernelapp import IPKernelApp

    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    os.chdir(folder)
    os.environ.update(environment)
    IPKernelApp.launch_instance([*arguments, f"--IPKernelApp.parent_handle={os.getppid()}"])
    sys.exit()
