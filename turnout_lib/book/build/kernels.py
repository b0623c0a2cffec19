"""The Jupyter kernels of a build: each is this interpreter on one thread, whatever kernels the user has installed."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner

from turnout_lib.book.build import kernel_extension, kernel_parent

#: Windows can't fork a process and macOS can't do so safely; there, each kernel loads the libraries for itself.
CAN_FORK = sys.platform == "linux"
_LAUNCHER = (sys.executable, "-m", "ipykernel_launcher")
_OPTIONS = (
    "-f",
    "{connection_file}",
    "--log-level=CRITICAL",
    "--HistoryManager.enabled=False",
    "--IPKernelApp.exec_lines=__import__('gc').set_threshold(100_000)",  # collecting less often speeds up imports
    f"--IPKernelApp.extra_extensions={kernel_extension.__name__}",
    "--InlineBackend.figure_formats=[]",  # that extension draws the figures
)
#: The build's folder is taken off the path first, since each kernel adds its own.
_START_PARENT = (
    f"import sys; sys.path[:] = filter(None, sys.path); import {kernel_parent.__name__} as parent; parent.main()"
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
#: The matplotlib backend that makes ``plt.show()`` put a figure into the notebook.
_INLINE_FIGURES = "module://matplotlib_inline.backend_inline"


class Kernels:
    """Starts kernels, from any thread. They keep their finished runs of experiments in ``cache``.

    With ``fork``, they are copies of one ``kernel_parent`` where the system allows that. It pays if there will be several.
    """

    def __init__(self, cache: Path, fork: bool = False) -> None:
        self.environment = _ONE_THREAD | {
            "MPLBACKEND": _INLINE_FIGURES,
            kernel_extension.RUNS: str(cache.resolve()),
            kernel_extension.STARTED_IN: str(Path.cwd()),
        }
        for name in ("TURNOUT_DATA", "PYTHONPATH"):  # a kernel works in another folder
            if paths := os.environ.get(name):
                self.environment[name] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
        #: Once this is set, each kernel that is still running is killed within a second.
        self.stopping = threading.Event()
        self.parent = _Parent(self.environment) if fork and CAN_FORK else None

    def close(self) -> None:
        """End the process that kernels are forked from, if there is one."""
        if self.parent:
            self.parent.close()

    def manager_class(self, listing: Path) -> type[AsyncKernelManager]:
        """What papermill needs to start one kernel, which will list the user's modules in the file ``listing``."""
        environment = self.environment | {kernel_extension.IN_BUILD: str(listing)}
        literal = {name: value.replace("$", "$$") for name, value in environment.items()}  # Jupyter expands $NAME
        spec = KernelSpec(argv=[*_LAUNCHER, *_OPTIONS], language="python", env=literal)
        kernels = self

        class Manager(AsyncKernelManager):
            kernel_spec = spec

            def __init__(self, **options: Any) -> None:
                super().__init__(**options)
                self.provisioner = _Provisioner(kernel_id=self.kernel_name, kernel_spec=spec, parent=self)
                self.provisioner.kernels = kernels

        return Manager


class _Provisioner(LocalProvisioner):
    kernels: Kernels

    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        if not self.kernels.parent:
            return await super().launch_kernel(cmd, **options)
        pid = self.kernels.parent.fork(cmd[len(_LAUNCHER) :], options["env"], options["cwd"])
        self.pid = self.pgid = pid  # type: ignore[assignment]
        self.process = _ForkedProcess(pid)  # type: ignore[assignment]
        return self.connection_info

    async def poll(self) -> int | None:
        """Jupyter asks this every second, to see whether the kernel is still alive."""
        if self.kernels.stopping.is_set() and await super().poll() is None:
            await self.kill()
        return await super().poll()


class _Parent:
    """A running ``kernel_parent``."""

    def __init__(self, environment: dict[str, str]) -> None:
        self._asking = threading.Lock()
        self._process: Any = subprocess.Popen(
            [sys.executable, "-c", _START_PARENT],
            env=os.environ | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,  # Ctrl+C then reaches only the build, which stops its kernels
        )

    def fork(self, arguments: list[str], environment: dict[str, str], folder: str) -> int:
        """Start a kernel, and return the id of its process."""
        with self._asking:
            print(json.dumps([arguments, environment, folder]), file=self._process.stdin, flush=True)
            if not (answer := self._process.stdout.readline()):
                raise RuntimeError("The libraries could not be loaded")
        return int(answer)

    def close(self) -> None:
        """End the process."""
        self._process.communicate()


class _ForkedProcess(psutil.Process):
    """As much of ``subprocess.Popen`` as a provisioner uses, for a process that isn't our own child."""

    stdin = stdout = stderr = None

    def poll(self) -> int | None:
        return None if self.is_running() else 0
