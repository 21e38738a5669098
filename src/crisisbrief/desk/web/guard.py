"""Who may ask: no unknown host name, no other site, and beyond loopback nobody without the token."""

import hmac
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crisisbrief.desk.web import views
from crisisbrief.desk.web.views import failure, go, is_api

COOKIE = "crisisbrief_pass"
OPEN = ("/sign-in", "/sign-out", "/static/desk.css", "/static/desk.js")
HEADERS = {
    "Cache-Control": "no-store",  # a deleted incident must not live on in a browser's cache
    "Content-Security-Policy": "frame-ancestors 'none'",  # each page states the rest of its policy itself
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


@dataclass(frozen=True)
class Access:
    token: str | None = None  # without one, only this machine may visit
    names: Collection[str] = ()  # host names besides localhost

    @property
    def browser_pass(self) -> str:
        """What a browser keeps in place of the token."""
        return hmac.new((self.token or "").encode(), b"browser", "sha256").hexdigest()

    def is_token(self, given: str) -> bool:
        return self.token is not None and hmac.compare_digest(given.encode(), self.token.encode())

    def knows(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but cannot pose as a numeric address."""
        with suppress(ValueError):
            return ip_address(host).is_loopback or self.token is not None
        return host == "localhost" or host in self.names

    def admits(self, request: Request) -> bool:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        signed_in = hmac.compare_digest(request.cookies.get(COOKIE, "").encode(), self.browser_pass.encode())
        return self.token is None or signed_in or (scheme.lower() == "bearer" and self.is_token(bearer))


def _host_name(header: str) -> str:
    name, colon, port = header.lower().rpartition(":")
    return (name if colon and port.isdigit() else header.lower()).strip("[]")


def _is_cross_site(request: Request) -> bool:
    """Following a link to the desk is not: it changes nothing, and the other site cannot read the page."""
    headers = request.headers
    if request.method == "GET" and headers.get("sec-fetch-dest") == "document":
        return False
    if headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return True
    return "origin" in headers and headers["origin"].partition("://")[2] != headers["host"]


def _to_sign_in(request: Request) -> Response:
    """And then back to the page that was asked for, or whose form was sent."""
    sent = request.method == "POST"
    _, _, path, query, _ = urlsplit(request.headers.get("referer", "/") if sent else str(request.url))
    after = {"after": path + f"?{query}" * bool(query)} | ({"unsaved": "true"} if sent else {})
    return go("/sign-in" if after == {"after": "/"} else f"/sign-in?{urlencode(after)}")


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        if not self.access.knows(_host_name(request.headers.get("host", ""))):
            return failure(request, 400, "The desk does not answer to this host name. To allow one, use --name.")
        if _is_cross_site(request):
            return failure(request, 403, "Another site made this request, so the desk refused it.")
        admitted = self.access.admits(request)
        views.SIGNED_IN.set(admitted and self.access.token is not None)
        if not admitted and request.scope["path"] not in OPEN:
            if is_api(request) and request.headers.get("sec-fetch-dest") != "document":
                return failure(request, 401, "Send the desk's token in the header 'Authorization: Bearer TOKEN'.")
            return _to_sign_in(request)
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > views.LARGEST_UPLOAD:
            return failure(request, 413, views.TOO_LARGE)
        if not admitted and request.method == "POST" and not (length.isdecimal() and int(length) < 4096):
            return failure(request, 413, "That is too long for a token.")
        return None
