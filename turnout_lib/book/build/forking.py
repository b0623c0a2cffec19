"""Start a chapter's kernel as a copy of a process that has the libraries loaded.

Importing them takes longer than most chapters' own work. Each chapter still gets a new process, so none can affect the
next. Windows can't fork a process and macOS can't do so safely; there, kernels start in the usual way.
"""

import atexit
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner

CAN_FORK = sys.platform == "linux"
#: The endings of the environment variables that are read when a library is loaded, so that the parent needs them too.
_READ_ON_IMPORT = ("_NUM_THREADS", "MPLBACKEND", "PYTHONPATH")
#: Reads a kernel's arguments, environment and folder from each line, and answers with the id of its process. It ends
#: when its input does, and a kernel ends with its parent.
_PARENT = """
import gc, json, os, signal, sys
gc.disable()
sys.path[:] = filter(None, sys.path)  # a kernel adds its own folder
answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
from ipykernel.kernelapp import IPKernelApp
import matplotlib.backends.backend_svg, turnout_lib.book.pages.lesson, turnout_lib.book.pages.page
from turnout_lib import *
import torch._dynamo  # the first optimiser loads it, which takes as long as torch itself
gc.freeze()
gc.enable()
signal.signal(signal.SIGCHLD, lambda *_: os.wait())
for line in sys.stdin:
    if pid := os.fork():
        print(pid, file=answers, flush=True)
        continue
    arguments, environment, folder = json.loads(line)
    answers.close()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    os.chdir(folder)
    os.environ.update(environment)
    IPKernelApp.launch_instance([*arguments, f"--IPKernelApp.parent_handle={os.getppid()}"])
    sys.exit()
os._exit(0)  # tidying up all those libraries would take a second
"""


class ForkingManager(AsyncKernelManager):
    """A kernel manager for papermill whose kernels are forked."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.provisioner = _ForkingProvisioner(kernel_id=self.kernel_name, kernel_spec=self.kernel_spec, parent=self)


class _ForkingProvisioner(LocalProvisioner):
    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        environment = options["env"]
        parent = _parent(*((name, value) for name, value in environment.items() if name.endswith(_READ_ON_IMPORT)))
        request = [cmd[cmd.index("-f") :], environment, str(Path.cwd())]
        print(json.dumps(request), file=parent.stdin, flush=True)
        if not (answer := parent.stdout.readline()):
            raise RuntimeError("The libraries could not be loaded")
        self.pid = self.pgid = int(answer)  # type: ignore[assignment]
        self.process = _Kernel(self.pid)  # type: ignore[assignment]
        return self.connection_info


@cache
def _parent(*environment: tuple[str, str]) -> Any:
    command = [sys.executable, "-c", _PARENT]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    # In a session of its own, Ctrl+C reaches only the build, which then stops its kernels.
    parent = subprocess.Popen(command, env=os.environ | dict(environment), start_new_session=True, **pipes)
    atexit.register(parent.communicate)
    return parent


class _Kernel(psutil.Process):
    """As much of ``subprocess.Popen`` as a provisioner uses, for a process that isn't our own child."""

    stdin = stdout = stderr = None

    def poll(self) -> int | None:
        return None if self.is_running() else 0
