"""What there is to draw on the Map."""

from collections import Counter
from collections.abc import Iterator

from nomic.plugin import Mark, Table, hookimpl
from nomic.vanilla.blocks import blocked
from nomic.vanilla.homes import home_owners
from nomic.vanilla.stacks import spelt, token_stacks
from nomic.vanilla.wild import wild_stations
from nomic.vanilla.winning import mc_is_open


@hookimpl
def marks(table: Table) -> Iterator[Mark]:
    yield Mark(table.board.goal, "goal", "Open" if mc_is_open(table) else "Closed", meaning=table.board.goal)
    yield from (Mark(at, "home", f"{owner}'s Home", owner, meaning="Home") for at, owner in home_owners(table).items())
    yield from (Mark(at, "block", "Blocked", meaning="Block") for at in blocked(table))
    yield from (Mark(at, "wild", "Wild", meaning="Wild Station") for at in wild_stations(table))
    yield from (
        Mark(at, "stack", f"Stack: {spelt(stack)}", meaning="Token Stack") for at, stack in token_stacks(table).items()
    )
    held = Counter(piece.owner for piece in table.pieces.values())
    seen: Counter[str | None] = Counter()
    for name, piece in table.pieces.items():
        seen[piece.owner] += 1
        if place := piece.place:
            steps = table.board.setting_off(place) if place.came_from or place.towards else ()
            towards = tuple(step.station for step in steps if step not in table.board.wrong_way)
            tag = str(seen[piece.owner]) if held[piece.owner] > 1 else ""
            yield Mark(place.station, "piece", f"{name} ({place.line})", piece.owner or "", towards, "Piece", tag)
