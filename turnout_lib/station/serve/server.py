"""``turnout serve``: start the review page."""

import errno
import socket
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from filelock import FileLock, Timeout

from turnout_lib.errors import InputError
from turnout_lib.readers.options import ReadOptions
from turnout_lib.station.commands import Flags
from turnout_lib.station.register.settings import remember_options
from turnout_lib.station.register.store import open_store
from turnout_lib.station.serve.app import create_app
from turnout_lib.station.serve.guard import LOOPBACK, token_of
from turnout_lib.station.serve.worker import Worker

#: The port to use if it is free, so that a bookmark goes on working.
USUAL_PORT = 8760
#: Windows reserves ranges of ports, as for Hyper-V, and answers "access denied" for them in its own numbering.
_UNAVAILABLE = (errno.EADDRINUSE, errno.EACCES, 10013)


def serve(
    folder: Path,
    port: int | None,
    watch: Path | None,
    read: ReadOptions,
    flags: Flags,
    say: Callable[..., Any],
) -> None:
    """Serve the station in ``folder`` on this computer alone, until interrupted."""
    if watch and not watch.is_dir():
        raise InputError(f"{watch}: no such folder to watch.")
    if watch and watch.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{watch} is in the station's own folder. Watch the folder that exports arrive in.")
    notifier = flags.notifier()
    # A mistyped name must not open as a station without alarms, so a new one needs an empty folder, or files to come.
    is_new = watch is not None or (folder.is_dir() and not any(folder.iterdir()))
    with ExitStack() as held:
        with open_store(folder, create=is_new) as store:
            try:
                held.enter_context(FileLock(folder / "serve.lock").acquire(timeout=0))
            except Timeout:
                raise InputError(f"{folder} is being served already. Use that page, or stop it first.") from None
            listener = held.enter_context(_listening(port))
            remember_options(store, flags.options, flags.unset)  # last, since nothing can refuse the command now
        token = token_of(folder)
        worker = Worker(folder, watch, read, notifier, partial(say, err=True))
        say(f"Open http://{LOOPBACK}:{listener.getsockname()[1]}/?token={token}\nCtrl+C stops it.")
        worker.start()
        # Requests aren't logged, since the first one holds the token.
        config = uvicorn.Config(
            create_app(worker, token), log_level="warning", access_log=False, timeout_graceful_shutdown=2
        )
        uvicorn.Server(config).run([listener])


def _listening(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if error.errno not in _UNAVAILABLE or port == 0:
            raise
        if port is not None:
            raise InputError(f"Port {port} is in use, or reserved. Choose another --port, or give none.") from None
        return _listening(0)
    # Its connections inherit this. Without it, an answer's body waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
