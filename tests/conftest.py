import gc
import io
import json
import sys
from importlib import invalidate_caches
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from nomic import referees
from nomic.cli import main
from nomic.discovery import installed

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# The tests keep many Maps and Referees alive, which the collector need not go over so often.
gc.set_threshold(50_000, 20, 50)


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

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as left:
            main(list(map(str, arguments)))
        return Done(left.value.code or 0, *capsys.readouterr())

    return run


def forget_plugins():
    invalidate_caches()
    for cached in (installed.claimants, installed.load, referees.built_referee):
        cached.cache_clear()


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
