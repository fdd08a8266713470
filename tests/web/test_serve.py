"""`nomic serve` itself: where it listens, what it prints, and what it logs. Every server is on loopback."""

import logging
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from support import TWO, record
from waitress.adjustments import Adjustments

from nomic.storage.links import FILE, secrets_beside
from nomic.web.links import Links
from nomic.web.logs import WithoutSecrets


@pytest.fixture
def serve(run, monkeypatch):
    """Run the command as far as printing its link."""
    monkeypatch.setattr(logging, "basicConfig", lambda **_: None)
    monkeypatch.setattr(
        "waitress.server.create_server",
        lambda _, sockets, **__: SimpleNamespace(run=sockets[0].close, adj=Adjustments()),
    )
    return lambda *options: run("serve", "games", "--port", 0, *options)


@pytest.mark.parametrize(
    ("typed", "root"),
    [
        ("HTTPS://Nomic.Example.org:443/", "https://nomic.example.org"),
        (" http://nomic.example.org:443// ", "http://nomic.example.org:443"),
        ("https://b\u00fccher.example", "https://xn--bcher-kva.example"),
        ("http://[::1]:80", "http://[::1]"),
    ],
)
def test_the_url_is_written_as_a_browser_writes_it(serve, typed, root):
    assert serve("--url", typed).out.startswith(f"{root}/speaker/")


@pytest.mark.parametrize(
    "rest", ["", "a.example/x", "a.example?x", "a.example#x", "me@a.example", "a.example:x", "a b"]
)
def test_a_url_that_is_more_or_less_than_a_host_is_refused(serve, rest):
    done = serve("--url", f"https://{rest}")
    assert (done.status, "a scheme and a host" in done.out + done.err) == (2, True)


@pytest.mark.parametrize(
    ("host", "address", "printed"),
    [("::", "::", "[::1]"), ("[::]", "::", "[::1]"), ("[::1]", "::1", "[::1]"), ("0.0.0.0", "0.0.0.0", "127.0.0.1")],
)
def test_the_printed_link_is_one_that_the_server_listens_at(serve, monkeypatch, host, address, printed):
    asked = []

    def create_server(place, family, dualstack_ipv6):
        asked.append((place[0], dualstack_ipv6))
        return SimpleNamespace(getsockname=lambda: (place[0], 8099), close=lambda: None)

    monkeypatch.setattr(socket, "create_server", create_server)
    monkeypatch.setattr(socket, "has_dualstack_ipv6", lambda: True)
    assert serve("--host", host).out.startswith(f"http://{printed}:8099/speaker/")
    assert asked == [(address, address == "::")]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit.")
def test_a_crowd_waits_its_turn_when_few_files_may_be_open(tmp_path):
    (tmp_path / "game.mn").write_text(record(TWO))
    secret = Links(tmp_path).of_game("game.mn").watch
    script = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (64, 96)); import nomic.cli; nomic.cli.main()"
    command = [sys.executable, "-c", script, "serve", tmp_path, "--host", "127.0.0.1", "--port", "0"]

    def status(connection):
        with closing(connection):
            connection.request("GET", f"/at/{secret}/state", headers={"Accept": "text/html"})
            return connection.getresponse().status

    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = urlsplit(server.stdout.readline()).port
            crowd = [HTTPConnection("127.0.0.1", port, timeout=60) for _ in range(120)]
            for connection in crowd:
                connection.connect()
            statuses = set(map(status, crowd))
        finally:
            server.kill()
        assert (statuses, secret in server.stderr.read()) == ({200}, False)


def test_no_secret_is_logged_wherever_it_stands(tmp_path):
    links = Links(tmp_path)
    secret = links.of_game("game.mn", ["Rushton"]).seats["Rushton"].secret
    fault = ValueError, ValueError(f"{secret} and {links.speaker}"), None
    entry = logging.LogRecord("waitress", logging.ERROR, "", 0, "Serving %s", (f"/at/{secret[:-1]}/state",), fault)
    assert WithoutSecrets(links).format(entry) == "Serving /at/SECRET/state\nValueError: SECRET and SECRET"


def test_the_secrets_of_a_folder_can_be_had_without_a_server(tmp_path):
    assert (secrets_beside(tmp_path), list(tmp_path.iterdir())) == (set(), [])
    links = Links(tmp_path)
    links.seat("game.mn", "Garden", bot="random")
    game = links.of_game("game.mn", ["Rushton"])
    assert secrets_beside(tmp_path) == {links.speaker, game.watch, game.seats["Rushton"].secret}
    for damaged in ["", "[]", '{"format": 3}']:
        (tmp_path / FILE).write_text(damaged)
        assert secrets_beside(tmp_path) == set()
