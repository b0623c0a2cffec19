"""The server's routes."""

import json
import re
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import PureWindowsPath
from typing import Any, get_type_hints

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from turnout_lib.errors import InputError
from turnout_lib.files import replacing
from turnout_lib.font import chinese_font
from turnout_lib.notes import Note, Wording
from turnout_lib.readers.text import MAX_FILE_BYTES
from turnout_lib.station.export import TABLES, csv_parts
from turnout_lib.station.languages import LANGUAGES, error_in_both_languages, in_both_languages
from turnout_lib.station.register.store import Store, open_store
from turnout_lib.station.serve import views, writes
from turnout_lib.station.serve.guard import Guard
from turnout_lib.station.serve.offers import offers
from turnout_lib.station.serve.requests import Entry, checked
from turnout_lib.station.serve.worker import Worker

#: ``GET /api/NAME`` and ``POST /api/NAME``. Each takes the store, and a request of the type that it names.
READS = [*views.READS, offers]
WRITES = [
    writes.acknowledge, writes.close, writes.reopen, writes.finding, writes.label, writes.visit, writes.model, writes.undo,
    writes.withdraw, writes.accept,
]  # fmt: skip
MAX_ENTRY_BYTES = 1024**2
_TOO_LARGE = Wording("{name}: over the limit of {limit} MB. Split it.", "{name}：超过 {limit} MB 的上限，请拆分。")
_BAD_NAME = Wording("{name!r} can't be a file's name.", "{name!r} 不能用作文件名。")
_NOT_JSON = Note("The request isn't JSON.", "请求不是 JSON。")
_REQUEST = Note("the request", "请求")
_FAILED = Wording("{error}", "服务器无法读写文件：{error}")
#: What no file's name may hold on Windows, control characters included.
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"|?*]')
#: Common file systems take names of up to this many bytes.
_LONGEST_NAME = 255
Handler = Callable[[Store, Any], Any]


def create_app(worker: Worker, token: str) -> Starlette:
    """The review page of the ``worker``'s station."""
    routes = [
        Route("/", _page),
        Route(
            "/font.otf", lambda _: FileResponse(chinese_font(), headers={"Cache-Control": "private, max-age=604800"})
        ),
        Route("/export/{table}.csv", _export),
        Route("/api/status", _status),
        Route("/api/upload", _upload, methods=["POST"]),
        Route("/api/retrain", _retrain, methods=["POST"]),
        *(Route(f"/api/{read.__name__}", _reader(read)) for read in READS),  # type: ignore[arg-type]
        *(Route(f"/api/{write.__name__}", _writer(write), methods=["POST"]) for write in WRITES),  # type: ignore[arg-type]
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(Guard, token=token)],
        exception_handlers={InputError: _refuse, OSError: _refuse},
    )
    app.state.worker = worker
    return app


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, InputError):
        return JSONResponse({"error": error_in_both_languages(error)}, 400)
    return JSONResponse({"error": in_both_languages(_FAILED(error=error))}, 500)


def _request_for(handler: Handler, content: Any) -> Any:
    _, kind, *_ = get_type_hints(handler).values()
    return checked(kind, content)


def _reader(read: Handler) -> Callable[[Request], Response]:
    def answer(request: Request) -> Response:
        wanted = _request_for(read, dict(request.query_params))
        with open_store(request.app.state.worker.folder) as store, store.reading():
            return JSONResponse(read(store, wanted))

    return answer


def _writer(write: Handler) -> Callable[[Request], Any]:
    def commit(worker: Worker, entry: Entry) -> list[int]:
        with open_store(worker.folder) as store, store.writing():
            return write(store, entry)

    async def answer(request: Request) -> Response:
        worker = request.app.state.worker
        entries = await run_in_threadpool(commit, worker, _request_for(write, await _json_of(request)))
        worker.wake.set()
        return JSONResponse({"entries": entries})

    return answer


async def _limited(request: Request, most_bytes: int, name: str) -> AsyncIterator[bytes]:
    """The request's body, in parts. One that says it is too large is refused before any of it is read."""
    too_large = InputError(_TOO_LARGE(name=name, limit=most_bytes // 1024**2))
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    size = 0
    async for part in request.stream():
        if (size := size + len(part)) > most_bytes:
            raise too_large
        yield part


async def _json_of(request: Request) -> Any:
    body = b"".join([part async for part in _limited(request, MAX_ENTRY_BYTES, _REQUEST)])
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise InputError(_NOT_JSON) from None


def _page(request: Request) -> Response:
    with open_store(request.app.state.worker.folder) as store:
        return HTMLResponse(views.page(store))


def _status(request: Request) -> Response:
    worker = request.app.state.worker
    with open_store(worker.folder) as store:
        return JSONResponse(worker.status(store))


def _export(request: Request) -> Response:
    def parts(table: str) -> Iterator[bytes]:
        with open_store(request.app.state.worker.folder) as store, store.reading():
            yield from csv_parts(store, table, language)

    language = request.query_params.get("language")
    if (table := request.path_params["table"]) not in TABLES or language not in (None, *LANGUAGES):
        raise HTTPException(404)
    attachment = {"Content-Disposition": f'attachment; filename="{table}.csv"'}
    return StreamingResponse(parts(table), headers=attachment, media_type="text/csv")


async def _upload(request: Request) -> Response:
    """Put the request's body among the worker's incoming files, whole or not at all."""
    worker = request.app.state.worker
    given = PureWindowsPath(request.query_params.get("name", "")).name
    name = _NOT_IN_NAMES.sub("_", given).strip(". ")
    if not name or len(name.encode()) > _LONGEST_NAME:
        raise InputError(_BAD_NAME(name=given))
    with replacing(worker.place_for_upload(name)) as scratch, scratch.open("wb") as file:
        async for part in _limited(request, MAX_FILE_BYTES, name):
            file.write(part)
    worker.wake.set()
    return JSONResponse({})


async def _retrain(request: Request) -> Response:
    request.app.state.worker.ask_to_retrain(checked(Entry, await _json_of(request)).by)
    return JSONResponse({})
