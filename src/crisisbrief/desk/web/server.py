"""The application, and the process that serves it."""

import secrets
import socket
import sys
from collections.abc import Sequence
from contextlib import closing
from importlib.metadata import version
from os import PathLike
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from platformdirs import user_data_path
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from crisisbrief.api.following import Tailoring
from crisisbrief.desk.errors import ConflictError, MissingError, NotReadyError, StorageError
from crisisbrief.desk.service import Desk
from crisisbrief.desk.web import api, intake, leads, pages, publish, report, review, views
from crisisbrief.desk.web.guard import Access, Guard, is_loopback
from crisisbrief.errors import CrisisbriefError

STATUS: dict[type, int] = {MissingError: 404, ConflictError: 409, NotReadyError: 503, StorageError: 507}
SHORTEST_TOKEN = 16


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}." for fault in error.errors()[:5])
        return views.failure(request, 422, " ".join(faults))
    if isinstance(error, HTTPException):
        return views.failure(request, error.status_code, views.TOO_LARGE if error.status_code == 413 else error.detail)
    return views.failure(request, STATUS.get(type(error), 400), str(error))


def application(desk: Desk, access: Access) -> FastAPI:
    app = FastAPI(
        title="crisisbrief desk",
        version=version("crisisbrief"),
        description=api.__doc__ or "",
        docs_url=None,  # both viewers load scripts from the internet
        redoc_url=None,
        exception_handlers=dict.fromkeys((CrisisbriefError, HTTPException, RequestValidationError), _explain),
    )
    app.state.desk, app.state.access = desk, access
    MultiPartParser.spool_max_size = views.LARGEST_UPLOAD  # so that no upload touches a temporary file
    app.include_router(api.router)
    for module in (pages, intake, report, review, leads, publish):
        app.include_router(module.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=views.FOLDER / "static"))
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=views.LARGEST_UPLOAD)
    app.add_middleware(Guard, access=access)
    return app


def access_for(host: str, token: str | None, names: Sequence[str]) -> Access:
    """Further names mean a proxy, and so other machines, even on loopback."""
    if token and len(token) < SHORTEST_TOKEN:
        raise CrisisbriefError(f"The token is too easy to guess. Use at least {SHORTEST_TOKEN} characters.")
    if is_loopback(host) and not names:
        return Access(token or None)
    return Access(token or secrets.token_urlsafe(18), {name.lower() for name in (host, socket.gethostname(), *names)})


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise CrisisbriefError(f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port.") from error


def run(
    *,
    host: str,
    port: int,
    data: str | PathLike[str] | None,
    token: str | None,
    names: Sequence[str],
    tailoring: Tailoring,
) -> None:
    access = access_for(host, token, names)
    path = Path(data).expanduser() if data else user_data_path("crisisbrief") / "desk.sqlite"
    sys.setswitchinterval(0.001)  # a request waits this long for a refresh, each time that it needs the interpreter
    with _listen(host, port) as listener, closing(Desk(path.resolve(), tailoring)) as desk:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # The access log is off because addresses hold what people asked.
        config = uvicorn.Config(application(desk, access), log_level="warning", access_log=False, ws="none")
        shown = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        print(f"The desk is at http://{shown}:{listener.getsockname()[1]}/", flush=True)
        print(f"It keeps everything in {path}. Press Ctrl+C to stop.", flush=True)
        if access.token and not token:
            print(f"Visitors need this token: {access.token}", flush=True)
        uvicorn.Server(config).run([listener])
