"""What every request must get past, and the headers that every answer has."""

import ipaddress
import math
import re
import threading
import time
from collections import Counter
from collections.abc import Collection
from urllib.parse import urlsplit

from flask import Flask, Response, abort, g, request
from werkzeug.exceptions import TooManyRequests

from nomic.web.server import Server

REQUEST_BYTES = 96 * 1024
# A link, or else an address, may make so many requests a second, and so many at once after a pause.
RATE, BURST = 30, 150
# So many of a seat's requests may be under way together, which leaves threads for the others.
# A tab has up to four: two questions, a poll and a post.
AT_ONCE = 8
LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Among the hosts, this lets in any address in figures. Only a name can be made to point here by a stranger.
ANY_ADDRESS = "*"

_MOST_BUCKETS = 10_000
# A cookie that holds nothing. A browser sends it back only from this site's own pages.
_SAME_SITE = "nomic-same-site"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class _Buckets:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._levels: dict[str, tuple[float, float]] = {}

    def take(self, key: str) -> bool:
        with self._lock:
            now = time.monotonic()
            left, then = self._levels.pop(key, (BURST, now))
            left = min(BURST, left + (now - then) * RATE)
            self._levels[key] = left - (left >= 1), now
            if len(self._levels) > _MOST_BUCKETS:
                del self._levels[next(iter(self._levels))]
            return left >= 1


class _UnderWay:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._counts: Counter[str] = Counter()

    def add(self, key: str, more: int) -> int:
        with self._lock:
            self._counts += Counter({key: more})
            return self._counts[key]


def _is_ours(host: str, hosts: Collection[str]) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        is_plain = re.fullmatch(r"[\w.:\[\]-]+", host) is not None
        return is_plain and (name in hosts or (ANY_ADDRESS in hosts and bool(ipaddress.ip_address(name))))
    except ValueError:
        return False


def _is_cross_site(server: Server) -> bool:
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
    if site not in (None, "same-origin", "none"):
        return True
    if origin == "null":
        # A browser that withholds referrers hides its own origin, and without TLS it sends no Sec-Fetch-Site either.
        return site is None and _SAME_SITE not in request.cookies
    return origin is not None and origin.partition("://")[2] != request.host and not (origin and origin == server.url)


def guard(app: Flask, server: Server, hosts: Collection[str]) -> None:
    """Wrong links are counted by their address, so they can use up nothing of a right one's.

    Static files are not counted: behind a proxy, every Player has the same address as a stranger.
    """
    app.config["MAX_CONTENT_LENGTH"] = REQUEST_BYTES
    buckets, under_way = _Buckets(), _UnderWay()

    @app.before_request
    def admit() -> None:
        secret = (request.view_args or {}).get("secret", "")
        found, member = server.links.find(secret), server.links.find_member(secret)
        key = secret if found or member or server.links.is_speaker(secret) else f"from {request.remote_addr}"
        is_busy = False
        if member or (found and found.player):
            g.under_way, is_busy = key, under_way.add(key, 1) > AT_ONCE
        if is_busy or (request.endpoint != "static" and not buckets.take(key)):
            raise TooManyRequests("That is too many requests. Wait a moment.", retry_after=math.ceil(1 / RATE))
        if not _is_ours(request.headers.get("Host", ""), hosts):
            abort(400, "This server does not go by that name. Start it with --url to give it one.")
        if (request.content_length or 0) > REQUEST_BYTES:
            abort(413, f"A request may be {REQUEST_BYTES // 1024} KB long.")
        if request.method not in ("GET", "HEAD") and _is_cross_site(server):
            abort(403, "That was sent from another site.")

    @app.teardown_request
    def leave(_: BaseException | None) -> None:
        if key := g.pop("under_way", None):
            under_way.add(key, -1)

    @app.after_request
    def protect(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        response.headers.setdefault("Cache-Control", "no-store")
        if response.mimetype == "text/html":
            response.set_cookie(_SAME_SITE, "1", samesite="Strict", httponly=True)
        if response.location:
            # Behind a proxy the request has lost its https, so a redirect leaves the scheme and host to the browser.
            response.location = urlsplit(response.location)._replace(scheme="", netloc="").geturl()
        return response
