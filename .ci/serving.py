"""Serve a folder on loopback with the given `nomic`, fetch the Speaker's page and a static file, and stop."""

import re
import subprocess
import sys
from threading import Timer
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener


def fetch(url: str) -> str:
    with build_opener(ProxyHandler({})).open(url, timeout=60) as answer:
        return str(answer.read().decode())


command = [sys.argv[1], "serve", sys.argv[2], "--host", "127.0.0.1", "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    (patience := Timer(120, server.kill)).start()
    try:
        links = (re.search(r"http://127\.0\.0\.1:\d+/speaker/\S+", line) for line in server.stdout or ())
        link = next(filter(None, links), None)
        assert link, "nomic serve printed no link for the Speaker"
        page = fetch(link[0])
        assert "ours" in page, "the Speaker's page does not list ours.mn"
        files = re.findall(r'"([^"]*/static/[^"]+)"', page)
        assert files, "the Speaker's page names no static file"
        for file in files:
            assert fetch(urljoin(link[0], file)), f"{file} is empty"
    finally:
        patience.cancel()
        server.terminate()
