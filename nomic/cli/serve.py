"""nomic serve"""

import logging
import re
import socket
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import click

from nomic.cli import output
from nomic.cli.answer import from_option, list_option, sendmail_option
from nomic.mail.replies import Mailbox
from nomic.model.verdict import unreadable
from nomic.storage.files import failed

# Each address that stands for all of the computer's, and the loopback address that is sure to reach it.
_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_USUAL_PORTS = {"http": 80, "https": 443}
_THREADS = 12
_CONNECTIONS = 500
_IDLE_SECONDS = 20
# Open files that are kept back for records, locks and templates.
_SPARE_FILES = 64


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _public_url(_context: click.Context, _option: click.Parameter, url: str | None) -> str:
    """The URL as a browser writes it in an Origin header."""
    if not url:
        return ""
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        host = (parts.hostname or "").encode("idna").decode()
        has_more = parts.path.strip("/") or parts.query or parts.fragment or "@" in parts.netloc
        if parts.scheme in _USUAL_PORTS and re.fullmatch(r"[\w.:-]+", host) and not has_more:
            port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{_in_url(host)}{port}"
    raise click.BadParameter("give a scheme and a host with no path, such as https://nomic.example.org")


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_both = host == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=takes_both)
    except (OSError, ValueError, TypeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise unreadable(f"Cannot listen on {host}, port {port}: {reason}.", "Give another --host or --port.") from None


def _room_for_connections() -> int:
    """Raise the limit on open files, and say how many connections fit. Each takes a socket and a file to send."""
    if sys.platform == "win32":
        return _CONNECTIONS
    import resource

    wanted = 2 * _CONNECTIONS + _SPARE_FILES
    allowed, most = (
        wanted if limit == resource.RLIM_INFINITY else min(limit, wanted)
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    if allowed < most:
        with suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
            allowed = most
    return max(_THREADS, (allowed - _SPARE_FILES) // 2)


@click.command("serve", epilog="Example: nomic serve games")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8099, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option("--url", callback=_public_url, help="Where Players reach the server, if that is through a proxy.")
@sendmail_option
@list_option
@from_option
def command(
    folder: Path, host: str, port: int, url: str, sendmail: str | None, list_address: str, own_address: str
) -> None:
    """Host a Lounge, or a folder's games, for browsers. The first line printed is the Speaker's link."""
    from waitress.server import create_server

    from nomic.web.app import create_app
    from nomic.web.background import Background
    from nomic.web.guards import ANY_ADDRESS, LOOPBACK, REQUEST_BYTES
    from nomic.web.logs import WithoutSecrets
    from nomic.web.server import Server

    try:
        folder.mkdir(exist_ok=True)
    except (OSError, ValueError) as error:
        raise failed("make the folder", folder, error) from None
    server, host = Server(folder, url=url), host.strip("[]").lower()
    listener = _listener(host, port)
    address, port = listener.getsockname()[:2]
    hosts = {*LOOPBACK, host, *filter(None, [urlsplit(url).hostname])}
    if address in _EVERYWHERE:
        hosts |= {ANY_ADDRESS, socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}
    log = logging.StreamHandler()
    log.setFormatter(WithoutSecrets(server.links))
    logging.basicConfig(handlers=[log], force=True)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    waitress = create_server(
        create_app(server, hosts),
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_room_for_connections(),
        channel_timeout=_IDLE_SECONDS,
        cleanup_interval=_IDLE_SECONDS // 4,
        max_request_body_size=2 * REQUEST_BYTES,
        max_request_header_size=16 * 1024,
        asyncore_use_poll=True,
        ident="nomic",
    )
    # Left to itself, a thread sends each piece of its answer, and waitress's own loop spins until it has done so.
    waitress.adj.send_bytes = waitress.adj.outbuf_overflow
    root = url or f"http://{_in_url(_EVERYWHERE.get(address, host))}:{port}"
    click.echo(f"{root}/speaker/{server.links.speaker}/")
    output.tell("That is the Speaker's link: keep it to yourself. Ctrl-C stops the server.")
    background = Background(server, sendmail, Mailbox(own_address, list_address))
    background.start()
    try:
        waitress.run()
    finally:
        background.stop()
