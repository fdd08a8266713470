import gc
import io
import json
import os
import shutil
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from support import forget_plugins

from nomic.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# The tests keep many Maps and Referees alive, which the collector need not go over so often.
gc.set_threshold(50_000, 20, 50)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run the `nomic` command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOMIC_DEBUG", "1")
    # rich remembers how it first wrote a colour, so every test must have the same terminal.
    monkeypatch.setenv("COLORTERM", "truecolor")

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as left:
            main(list(map(str, arguments)))
        return Done(left.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder on the path, in which plugins can be installed for one test."""
    folder = tmp_path / "site"
    folder.mkdir()
    monkeypatch.syspath_prepend(folder)
    forget_plugins()
    yield folder
    forget_plugins()
    for name in [name for name, module in sys.modules.items() if str(folder) in str(vars(module).get("__file__"))]:
        del sys.modules[name]


@pytest.fixture
def install(site):
    """Install a module's source as the plugin with this id."""

    def install(id, source, group="nomic.variants", target=""):
        module = f"plugin_{id.replace('-', '_')}"
        (site / f"{module}.py").write_text(source, encoding="utf-8")
        info = site / f"{module}-1.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {module}\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[{group}]\n{id} = {module}{target}\n")
        forget_plugins()

    return install


@pytest.fixture(scope="module")
def browser():
    missing = pytest.fail if os.environ.get("NOMIC_REQUIRE_BROWSER") == "1" else pytest.skip
    named = os.environ.get("NOMIC_BROWSER")
    path = next(
        filter(None, map(shutil.which, [named] if named else ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not path:
        missing("There is no Chromium on PATH or at NOMIC_BROWSER.")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("playwright is not installed.")
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=path, args=QUIET))
        browser.close()
