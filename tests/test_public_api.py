"""Programs keep working. public_api.txt lists every public name, argument, hook, option and JSON key.

A line may be added, by `python tests/test_public_api.py`. None may be changed or taken away.
"""

import contextlib
import inspect
import io
import json
import re
import tempfile
from importlib import import_module
from pathlib import Path

import click
from support import BALHAM, record

import nomic
from nomic.cli import cli, main
from nomic.plugin import hookspecs

PINNED = Path(__file__).with_name("public_api.txt")
MODULES = ("nomic", "nomic.bots", "nomic.command", "nomic.plugin", "nomic.testing", "nomic.vanilla")
# These may be used but not made: they come from the referee.
HANDED_OUT = ("Game", "Map", "Ruleset", "State", "Table", "Turn")
# The engine's own members of public classes, whose docstrings say so.
UNPROMISED = (
    "Game.so_far",
    "Game.attempt",
    "Game.judge_directive",
    "Table.consulted",
    "Table.freeze",
    "Table.of",
    "Turn.explains",
    "Turn.die_wanted",
    "Turn.action_code",
)


def arguments(name, function):
    """One line for each argument, so that adding an optional one changes no other."""
    yield f"{name}()"
    for place, each in enumerate(
        each for each in inspect.signature(function).parameters.values() if each.name != "self"
    ):
        where = "by name" if each.kind is each.KEYWORD_ONLY else f"at {place}"
        yield f"{name}() takes {each.name} {where}{'' if each.default is each.empty else ', optionally'}"


def members(name, kind):
    yield name
    if kind.__name__ not in HANDED_OUT and (
        fields := getattr(kind, "_fields", None) or getattr(kind, "__match_args__", ())
    ):
        yield from (f"{name} takes {field} at {place}" for place, field in enumerate(fields))
    for member in dict.fromkeys([*vars(kind), *inspect.get_annotations(kind)]):
        value = vars(kind).get(member)
        if (
            not member.startswith("_")
            and getattr(value, "__name__", "") != "_refuse"
            and f"{kind.__name__}.{member}" not in UNPROMISED
        ):
            yield from arguments(f"{name}.{member}", value) if inspect.isfunction(value) else [f"{name}.{member}"]


def python_names():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, full = getattr(module, name), f"{module.__name__}.{name}"
            if module is not nomic and name in nomic.__all__:
                yield full
            elif inspect.isclass(value) and value.__module__.startswith("nomic"):
                yield from members(full, value)
            elif inspect.isfunction(value) and value.__module__.startswith("nomic"):
                yield from arguments(full, value)
            else:
                yield full
    for name, hook in vars(hookspecs).items():
        if hasattr(hook, "nomic_spec"):
            yield from arguments(f"hook {name}", hook)


def options(name, command):
    yield from (f"{name} {option}" for each in command.params if isinstance(each, click.Option) for option in each.opts)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for inner in command.list_commands(context):
            yield f"{name} {inner}"
            yield from options(f"{name} {inner}", command.get_command(context, inner))


def keys(path, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            by_name = re.search(r"state\.(players|pieces|stacks)$", path)
            yield from keys(f"{path}.{'*' if by_name else key}", inner)
    elif isinstance(value, list) and value:
        yield from (line for inner in value for line in keys(f"{path}[]", inner))
    else:
        yield path


def json_keys():
    Path("game.mn").write_text(record(BALHAM, "@set stack Oval Re | Rushton : Clapham South"), encoding="utf-8")
    Path("bad.mn").write_text(record(BALHAM, "Rushton : Oval"), encoding="utf-8")
    Path("1.eml").write_text("\nGarden : Pass\n", encoding="utf-8")
    commands = [
        *("replay game.mn", "replay bad.mn --keep-going", "replay game.mn bad.mn", "state game.mn", "moves game.mn"),
        *("check A:Pass", "import 1.eml --game game.mn", "post game.mn Garden:Pass", "undo game.mn", "new n.mn A B"),
        *("rules", "variants", "tournament new cup A B C D E"),
    ]
    games = Path(__file__).parent / "edition-1"
    runs = [(command.split()[0], command.split()) for command in commands]
    runs += [
        (id, ["state", str(games / f"{id}.mn")])
        for id in ("team-play", "pachisi-crescent", "trainblock", "infrastructure")
    ]
    for name, words in runs:
        with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
            main([*words, "--json"])
        data = json.loads(printed.getvalue())
        yield from keys(f"json {name} ", data if words[0] == name else {"state": data["state"]})


def surface():
    return sorted({*python_names(), *options("$ nomic", cli), *json_keys()})


def test_nothing_public_has_changed_or_been_added_by_accident(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found, pinned = set(surface()), set(PINNED.read_text(encoding="utf-8").splitlines())
    assert sorted(pinned - found) == [], "These were promised."
    assert sorted(found - pinned) == [], "These are new. If they are to be kept for ever, pin them."


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        kept = PINNED.read_text(encoding="utf-8").splitlines() if PINNED.exists() else []
        PINNED.write_text("".join(f"{line}\n" for line in sorted({*kept, *surface()})), encoding="utf-8")
