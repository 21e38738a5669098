"""HTTP within limits, to addresses that are public or that the user named."""

import asyncio
import socket
from collections.abc import Collection, Mapping
from datetime import UTC, datetime, timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

import httpx2 as httpx
from dateutil.parser import parse

from crisisbrief.desk.records import now
from crisisbrief.errors import CrisisbriefError

LARGEST = 20_000_000  # bytes in a reply, once unpacked
SLOWEST = 30  # seconds for a reply, whole
REDIRECTS = 5
PAUSE, LONGEST_PAUSE = timedelta(minutes=5), timedelta(days=1)  # at a rate limit; the first if the server names none
TRANSLATED = ip_network("64:ff9b::/96")  # NAT64
PORTS = {"http": 80, "https": 443}


class RateLimitedError(CrisisbriefError):
    """The server's allowance is used up."""


class RefusedError(CrisisbriefError):
    """The server answered that the request is at fault."""

    def __init__(self, message: str, status: int, body: bytes) -> None:
        super().__init__(message)
        self.status, self.body = status, body


class Reply(NamedTuple):
    url: httpx.URL  # after redirects
    head: httpx.Response
    body: bytes


def web_address(text: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        url = base.join(text.strip()) if base else httpx.URL(text.strip())
    except (httpx.InvalidURL, ValueError) as error:
        raise CrisisbriefError(f"{text[:200]!r} is not a web address: {error}.") from error
    if url.scheme not in PORTS or not url.host or url.userinfo or (url.port or 0) > 65535:
        raise CrisisbriefError("Refused an address: it must start with http:// or https://, and hold no password.")
    return url


def resolve(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise CrisisbriefError(f"Cannot find the server {host}. Check the address and the network.") from error
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):  # it may only wrap an IPv4 address
        ip = ip.ipv4_mapped or ip.sixtofour or (ip_address(ip.packed[-4:]) if ip in TRANSLATED else ip)
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or getattr(ip, "is_site_local", False))


def named_addresses(url: httpx.URL) -> list[str]:
    """The private addresses that a user names with this URL. A name that is also public names none."""
    addresses = resolve(url.raw_host.decode())
    return [] if any(map(is_public, addresses)) else addresses


def _origin(url: httpx.URL) -> tuple[str, str, int]:
    return url.scheme, url.host, url.port or PORTS[url.scheme]


def _moment(value: str) -> datetime | None:
    """A header's time: seconds from now, seconds since 1970, or a date."""
    try:
        if value.replace(".", "", 1).isdigit():
            return datetime.fromtimestamp(float(value) + (now().timestamp() if float(value) < 1e9 else 0), UTC)
        moment = parse(value)
    except (ValueError, OverflowError, OSError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def pause_asked(head: httpx.Response) -> datetime | None:
    """Until when the server wants no request."""
    headers = head.headers
    spent = "0" in (headers.get("ratelimit-remaining"), headers.get("x-ratelimit-remaining"))
    if not (spent or head.status_code == 429 or (head.is_error and "retry-after" in headers)):
        return None
    named = (
        _moment(headers[name]) for name in ("retry-after", "ratelimit-reset", "x-ratelimit-reset") if name in headers
    )
    return min(next(filter(None, named), now() + PAUSE), now() + LONGEST_PAUSE)


def transport() -> httpx.AsyncBaseTransport:
    return httpx.AsyncHTTPTransport()


class Fetcher:
    """Fetches for one source. Only the server that the user named may be private, and only it gets the token."""

    def __init__(self, named: httpx.URL, trusted: Collection[str], token: str = "") -> None:
        self.named, self.trusted, self.token = named, trusted, token
        self.held: datetime | None = None
        self.session: list[str] = []  # a login's access and refresh tokens

    def get(self, url: httpx.URL, headers: Mapping[str, str] | None = None) -> Reply:
        """A reply with a body, or one that says nothing has changed."""
        for _ in range(REDIRECTS + 1):
            reply = self._send(httpx.Request("GET", url, headers=headers))
            if not reply.head.has_redirect_location:
                break
            url = web_address(reply.head.headers["location"], url)
        return self._accepted(reply)

    def post(self, path: str, content: Mapping[str, str] | None) -> Reply:
        """To the named server alone: what is sent may be a password, so no redirect is followed."""
        return self._accepted(self._send(httpx.Request("POST", self.named.join(path), json=content)))

    def _accepted(self, reply: Reply) -> Reply:
        head, status = reply.head, reply.head.status_code
        if head.is_success or status == 304:
            return reply
        said = f"{reply.url.host} answered {status} {httpx.codes.get_reason_phrase(status)}"
        if self.held:
            raise RateLimitedError(f"{said}, and asked for a pause. The desk waits as told.")
        if head.is_client_error:
            raise RefusedError(f"{said}. Check the address and any access token.", status, reply.body)
        if head.is_redirect:
            advice = "It redirects too often." if head.request.method == "GET" else "A login follows no redirect."
            raise CrisisbriefError(f"{said}. {advice}")
        raise CrisisbriefError(f"{said}. The desk will ask again.")

    def _checked(self, url: httpx.URL) -> list[str]:
        addresses = resolve(url.raw_host.decode())
        trusted = self.trusted if _origin(url) == _origin(self.named) else ()
        if not all(is_public(address) or address in trusted for address in addresses):
            raise CrisisbriefError(
                f"Refused to fetch from {url.netloc.decode()}: it is a private address that you did not name. "
                "If it is yours, add it as a source of its own."
            )
        return addresses

    def _send(self, asked: httpx.Request) -> Reply:
        url = asked.url
        if self.held and self.held > now():
            raise RateLimitedError(f"{self.named.host} limits how often it is asked. The desk waits as told.")
        try:
            reply = asyncio.run(asyncio.wait_for(self._to_first(self._checked(url), asked), SLOWEST))
        except TimeoutError as error:
            raise CrisisbriefError(f"{url.host} took over {SLOWEST} seconds to answer.") from error
        except httpx.HTTPError as error:
            raise CrisisbriefError(f"Cannot fetch from {url.host}: {str(error) or type(error).__name__}.") from error
        self.held = pause_asked(reply.head)
        return reply

    async def _to_first(self, addresses: list[str], asked: httpx.Request) -> Reply:
        for address in addresses[:-1]:
            try:
                return await self._to(address, asked)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return await self._to(addresses[-1], asked)

    async def _to(self, address: str, asked: httpx.Request) -> Reply:
        """Connect to the address that was checked, so that a second look-up cannot lead elsewhere."""
        url, sent = asked.url, {"User-Agent": "crisisbrief", "Accept-Encoding": "gzip", **asked.headers}
        if self.token and _origin(url) == _origin(self.named):
            sent["Authorization"] = f"Bearer {self.token}"
        extensions = {"sni_hostname": url.raw_host.decode(), "timeout": {"connect": SLOWEST / 4}}
        request = httpx.Request(
            asked.method, url.copy_with(host=address), headers=sent, content=asked.content, extensions=extensions
        )
        body = bytearray()
        async with transport() as sender:
            head = await sender.handle_async_request(request)
            head.request = request
            async for chunk in head.aiter_bytes():
                body += chunk
                if len(body) > LARGEST:
                    raise CrisisbriefError(f"A reply from {url.host} is over the limit of {LARGEST:,} bytes.")
        return Reply(url, head, bytes(body))
