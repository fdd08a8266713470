"""The manual's examples are run, and its generated pages are current."""

import doctest
import re
import runpy
import shlex
import shutil
import tomllib

import pytest
from support import EXAMPLES, ROOT

import nomic

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console") or blocks(p, "pycon")], ids=lambda p: p.name)
def test_examples(page, run, tmp_path):
    """Each `$ nomic` line prints what stands below it, where `...` is any text."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
            arguments, _, into = command.partition(" > ")
            printed = run(*shlex.split(arguments)[1:]).out
            if into:
                (tmp_path / into).write_text(printed, encoding="utf-8")
            else:
                assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), f"{command}\n{printed}"
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed == 0


@pytest.mark.parametrize("text", [text for page in PAGES for text in blocks(page, "mn")], ids=lambda text: text[:30])
def test_records(text):
    assert nomic.replay(text, EXAMPLES).verdict.problems == ()


def test_generated_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "Run: python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_package_is_shipped():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    found = {
        ".".join((name, *path.parent.relative_to(ROOT / folder).parts))
        for name, folder in setup["package-dir"].items()
        for path in (ROOT / folder).rglob("__init__.py")
    }
    assert found == set(setup["packages"])
