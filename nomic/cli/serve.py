"""nomic serve"""

import logging
import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import click

from nomic.cli import output
from nomic.model.verdict import unreadable
from nomic.storage.files import failed

_EVERYWHERE = ("0.0.0.0", "::")
_THREADS = 12
_CONNECTIONS = 500


def _public_url(_context: click.Context, _option: click.Parameter, url: str | None) -> str:
    with suppress(ValueError):
        parts = urlsplit(url or "")
        if not url or (parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/")):
            return url or ""
    raise click.BadParameter("give a scheme and a host with no path, such as https://nomic.example.org")


@click.command("serve", epilog="Example: nomic serve games")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8099, show_default=True, type=click.IntRange(0, 65535), help="0 takes a free one.")
@click.option("--url", callback=_public_url, help="Where Players reach the server, if that is through a proxy.")
def command(folder: Path, host: str, port: int, url: str) -> None:
    """Host a folder's games for browsers. The first line printed is the Speaker's link."""
    from waitress.server import create_server

    from nomic.web.app import create_app
    from nomic.web.guards import ANY_ADDRESS, LOOPBACK, REQUEST_BYTES
    from nomic.web.house import House
    from nomic.web.steward import Steward

    try:
        folder.mkdir(exist_ok=True)
    except (OSError, ValueError) as error:
        raise failed("make the folder", folder, error) from None
    house = House(folder, url=url)
    hosts = {*LOOPBACK, host.lower(), *filter(None, [urlsplit(url).hostname])}
    if host in _EVERYWHERE:
        hosts |= {ANY_ADDRESS, socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, ValueError, TypeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise unreadable(f"Cannot listen on {host}, port {port}: {reason}.", "Give another --host or --port.") from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        create_app(house, hosts),
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_CONNECTIONS,
        max_request_body_size=2 * REQUEST_BYTES,
        max_request_header_size=16 * 1024,
        asyncore_use_poll=True,
        ident="nomic",
    )
    name = "127.0.0.1" if host in _EVERYWHERE else f"[{host}]" if ":" in host else host
    click.echo(f"{house.url or f'http://{name}:{listener.getsockname()[1]}'}/speaker/{house.links.speaker}/")
    output.tell("That is the Speaker's link: keep it to yourself. Ctrl-C stops the server.")
    steward = Steward(house)
    steward.start()
    try:
        server.run()
    finally:
        steward.stop()
