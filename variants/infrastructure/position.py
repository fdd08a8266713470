"""Write a Sector as directives, and read the `@set` lines among them."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from textwrap import wrap
from typing import Any

from attrs import evolve

from nomic.plugin import Ruleset, limits, write_moment

from .excerpt import Excerpt
from .grid import Direction, Grid, Square
from .sector import Achievement, Ending, Player, Route, Sector

_COUNTS = ("moves", "spent", "gained")
_UNFINISHED = "unfinished"
_EXAMPLES = {
    **dict.fromkeys(_COUNTS, "Rushton 2"),
    "route": "met D04 right 16 up 3",
    "waiting": "Rushton, Garden",
    "achievement": "Galactic Highway",
}


def position(sector: Sector) -> Iterator[str]:
    grid = sector.grid
    yield f"@columns {' '.join(grid.columns)}"
    # Each line is a directive of its own, since one that began with the square #01 would be a comment.
    for squares in wrap(", ".join(map(grid.name, sorted(grid.debris))), 64):
        yield f"@debris {squares.removesuffix(',')}"
    if sector.players:
        yield f"@players {', '.join(f'{p.name} ({grid.name(p.base)}, {p.tier})' for p in sector.players)}"
    if sector.ends:
        yield f"@ends {write_moment(sector.ends)}"
    for route in sector.routes:
        yield f"@set route {route.ending} {_legs(grid, route.squares)}{' void' * route.void}"
    for player in sector.players:
        if player.road:
            void = "" if player.sound is None else f" void after {player.sound}"
            yield f"@set route {_UNFINISHED} {_legs(grid, (player.base, *player.road))}{void}"
        yield from (f"@set {count} {player.name} {n}" for count in _COUNTS if (n := getattr(player, count)))
    yield from (f"@resign {player.name}" for player in sector.players if player.has_resigned)
    if sector.waiting:
        yield f"@set waiting {', '.join(sector.waiting)}"
    if sector.achievement:
        yield f"@set achievement {sector.achievement}"


def _legs(grid: Grid, squares: tuple[Square, ...]) -> str:
    legs = groupby(grid.heading(*pair) for pair in pairwise(squares))
    return " ".join([grid.name(squares[0]), *(f"{direction} {len(list(steps))}" for direction, steps in legs)])


def with_setting(rules: Ruleset, sector: Sector, words: Excerpt) -> Sector:
    if not sector.players:
        raise words.unreadable("This game has no players yet.", "@players comes first.")
    first, *parts = words.find(r"\S+")
    what, rest = first.one_of(_EXAMPLES, "something that @set can set"), words.part(len(first.text))
    if len(parts) < (4 if what == "route" else 2 if what in _COUNTS else 1):
        raise words.unreadable(f"@set {what} needs more after it.", f"For example: @set {what} {_EXAMPLES[what]}")
    if what == "route":
        return _with_route(sector, parts)
    if what == "achievement":
        return evolve(sector, achievement=Achievement(rest.one_of(Achievement, "an achievement")))
    if what == "waiting":
        if len(names := rest.find("[^,;]+")) > rules.value("turns.between", int):
            raise rest.unreadable(
                f"Only those who made the last {rules.value('turns.between', int)} moves are waiting."
            )
        return evolve(sector, waiting=tuple(sector.named(name).name for name in names))
    player = sector.named(rest.part(0, -len(parts[-1].text)))
    change: dict[str, Any] = {what: parts[-1].number(0, limits.NUMBER)}
    return sector.with_player(evolve(player, **change))


def _with_route(sector: Sector, parts: list[Excerpt]) -> Sector:
    """Its kind, a base, then directions and distances, and `void` or `void after N` if it holds an illegal move."""
    kind, start = parts[0].one_of((*Ending, _UNFINISHED), "a kind of route"), parts[1]
    if not (player := sector.bases.get(sector.grid.read(start))):
        raise start.unreadable(f"{start.text} is nobody's base.", "A route starts at its builder's base.")
    cut = next((at for at, part in enumerate(parts) if part.text.lower() == "void"), len(parts))
    legs, void = parts[2:cut], parts[cut:]
    if not legs or len(legs) % 2:
        raise parts[cut - 1].unreadable("A route is directions, each with a distance.", "For example: right 16 up 3")
    road = _walked(sector, player, legs)
    end, last = road[-1], legs[-1]
    if sector.route_by_side(player.base, road[0]):
        raise legs[0].unreadable(f"That side of {player.name}'s base is used.")
    if kind == _UNFINISHED:
        if player.road:
            raise start.unreadable(f"{player.name} has an unfinished route already.")
        if not sector.is_free(end):
            raise last.unreadable(f"An unfinished route ends on a free square, and {sector.grid.name(end)} is not.")
        if void and [part.text.lower() for part in void[:-1]] != ["void", "after"]:
            raise void[0].unreadable("Say how many of its squares are sound.", "For example: void after 3")
        sound = void[-1].number(0, len(road) - 1) if void else None
        return sector.with_player(evolve(player, road=road, sound=sound))
    if void[1:]:
        raise void[1].unreadable('Nothing follows "void" in a completed route.')
    other, ending = sector.bases.get(end), Ending(kind)
    if ending is Ending.JOINED and (other or end not in sector.completed):
        raise last.unreadable(f"A joined route ends on a completed one, between bases; {sector.grid.name(end)} is not.")
    if ending is not Ending.JOINED and other in (None, player):
        raise last.unreadable(f"A {kind} route ends at a teammate's base, and {sector.grid.name(end)} is not one.")
    builders = (player.name, other.name) if other and ending is not Ending.REACHED else (player.name,)
    return evolve(sector, routes=(*sector.routes, Route((player.base, *road), ending, builders, bool(void))))


def _walked(sector: Sector, player: Player, legs: list[Excerpt]) -> tuple[Square, ...]:
    """The squares after the base. All but the last are free."""
    grid, squares = sector.grid, [player.base]
    for heading, distance in zip(legs[::2], legs[1::2], strict=True):
        direction = Direction(heading.one_of(Direction, "a direction"))
        for _ in range(distance.number(1, max(grid.rows, len(grid.columns)))):
            if squares[1:] and not sector.is_free(squares[-1]):
                raise distance.unreadable(f"This route goes through {grid.name(squares[-1])}, which is not free.")
            if (square := grid.step(squares[-1], direction)) in squares:
                raise distance.unreadable(f"This route comes to {grid.name(square)} twice.")
            squares.append(square)
    return tuple(squares[1:])
