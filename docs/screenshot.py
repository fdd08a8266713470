"""Make the manual's pictures again: `python docs/screenshot.py`. It needs playwright, and Chromium on your PATH."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urljoin

from playwright.sync_api import Page, sync_playwright

import nomic
from nomic.web.links import Links

DOCS = Path(__file__).parent
GAME = DOCS.parent / "examples" / "first-game.mn"
NOMIC = sys.executable, "-m", "nomic"


def show_replay(page: Page, folder: Path) -> None:
    html = folder / "game.html"
    subprocess.run([*NOMIC, "replay", GAME, "--html", html], check=True, capture_output=True)
    page.goto(f"{html.as_uri()}#turn-17")
    page.screenshot(path=DOCS / "replay.png")


def show_table(page: Page, folder: Path) -> None:
    """The seat of the example game's winner, with the coach, just before the last Turn."""
    whole = nomic.load(GAME)
    game = whole.at_turn(len(whole.turns) - 1)
    (folder / GAME.name).write_text(game.record(), encoding="utf-8")
    links = Links(folder)
    links.start(GAME.name, coach=True)
    seat = links.of_game(GAME.name, game.players).seats[whole.winners[0]]
    with subprocess.Popen([*NOMIC, "serve", folder, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            page.goto(urljoin(server.stdout.readline(), f"/at/{seat.secret}/"))
            page.wait_for_selector(".lit circle")
            page.screenshot(path=DOCS / "table.png")
        finally:
            server.terminate()


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("NOMIC_BROWSER") or shutil.which("chromium")
        )
        for show, width, height in (show_replay, 1440, 860), (show_table, 1280, 720):
            show(browser.new_page(viewport={"width": width, "height": height}, reduced_motion="reduce"), Path(folder))


if __name__ == "__main__":
    main()
