"""The lost Actions. Too little of them survives to judge, and the referee does not guess."""

from functools import cache
from typing import Any

import tomli

from nomic.plugin import Action, FrozenMap, Table, Turn, action, fold_space, hookimpl, name_key


@cache
def recovered_rules() -> dict[str, Any]:
    """The proposals that a game may adopt, by id."""
    from importlib.resources import files

    return tomli.loads(files("nomic_rulesets").joinpath("recovered.toml").read_text(encoding="utf-8"))


@hookimpl
def read_action(table: Table, text: str) -> Action | None:
    words = text.replace(":", " ").replace(",", " ").split()
    if words and name_key(words[0]) in (name_key(name.split()[0]) for name in table.figure("lost.names", tuple)):
        return Action("lost", FrozenMap(text=fold_space(text)))
    return None


@action("lost")
def lost(turn: Turn, text: str) -> None:
    message = "This Action is known by name only: its rule is lost."
    hint = "The Referee may let the Play stand with @allow, or give the Action terms with @enact."
    for id, row in recovered_rules().items():
        if row["number"] not in turn.rules.clauses and name_key(text).startswith(tuple(map(name_key, row["lost"]))):
            hint = f"@adopt {id} brings in the proposal for it, {row['number']}. {hint}"
    raise turn.rules.undecided("1.7.1/lost", message, hint, turn.span)
