"""Make docs/replay.png again: `python docs/screenshot.py`. It needs playwright, and Chromium on your PATH."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

DOCS = Path(__file__).parent
GAME = DOCS.parent / "examples" / "first-game.mn"


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        html = Path(folder, "game.html")
        subprocess.run([sys.executable, "-m", "nomic", "replay", GAME, "--html", html], check=True, capture_output=True)
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("NOMIC_BROWSER") or shutil.which("chromium")
        )
        page = browser.new_page(viewport={"width": 1440, "height": 860}, reduced_motion="reduce")
        page.goto(f"{html.as_uri()}#turn-17")
        page.screenshot(path=DOCS / "replay.png")


if __name__ == "__main__":
    main()
