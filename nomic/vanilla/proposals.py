"""Section 0 in a game: where its proposals and Kudos are shown. No Play looks at any of it."""

from collections.abc import Iterator
from typing import Any

from nomic.assembly import showing
from nomic.assembly.proposals import Assembly
from nomic.plugin import FrozenMap, Section, Table, hookimpl, name_key
from nomic.vanilla.drone import people


def settle_kudos(table: Table) -> None:
    """After someone joins or resigns. Before edition 3, Kudos left with a Player."""
    assembly, present = table.get(Assembly), {name_key(name): name for name in table.players}
    kudos = {
        present.get(name_key(name), name): amount
        for name, amount in assembly.kudos.items()
        if name_key(name) in present or table.applies("0.9.1/name")
    }
    table.put(assembly._replace(kudos=FrozenMap(kudos)))


@hookimpl
def sections(table: Table) -> Iterator[Section]:
    return showing.sections(table.get(Assembly), people(table))


@hookimpl
def position(table: Table) -> Iterator[str]:
    return showing.position(table.get(Assembly), list(table.players))


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    assembly = table.get(Assembly)
    for name in table.players:
        data["players"][name]["kudos"] = assembly.kudos_of(name)
    data["proposals"] = showing.described(assembly)
