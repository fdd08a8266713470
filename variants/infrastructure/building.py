"""Build a move's squares: completing, trimming and rewards (IN12 and IN14)."""

from attrs import evolve

from nomic.plugin import Ruleset

from .grid import Square
from .scoring import achievement_earned
from .sector import Ending, Player, Route, Sector

_BONUS = {Ending.REACHED: "uncut", Ending.MET: "uncut", Ending.CUT: "cut", Ending.JOINED: "joined"}


def ending_at(sector: Sector, square: Square) -> Ending | None:
    """How a move that stops here completes its route, if it does."""
    if square in sector.bases:
        return Ending.REACHED
    if other := sector.unfinished.get(square):
        return Ending.MET if square == other.at else Ending.CUT
    return Ending.JOINED if square in sector.completed else None


def reward(rules: Ruleset, ending: Ending | None) -> int:
    return rules.value("rewards.move", int) + (rules.value(f"rewards.{_BONUS[ending]}", int) if ending else 0)


def build(rules: Ruleset, sector: Sector, player: Player, squares: tuple[Square, ...], *, legal: bool = True) -> Sector:
    """The Sector after a move onto these squares. One that is not `legal` is only drawn."""
    ending = ending_at(sector, squares[-1])
    if legal:
        player = evolve(player, spent=player.spent + 1, gained=player.gained + reward(rules, ending))
    elif player.sound is None:
        player = evolve(player, sound=len(player.road))
    player = evolve(player, road=player.road + squares, moves=player.moves + 1)
    sector = evolve(sector, waiting=(*sector.waiting, player.name)[-rules.value("turns.between", int) :])
    return _completed(sector, player, ending) if ending else sector.with_player(player)


def _completed(sector: Sector, player: Player, ending: Ending) -> Sector:
    route = Route((player.base, *player.road), ending, (player.name,), player.sound is not None)
    if other := sector.unfinished.get(player.at):
        kept = other.road.index(player.at)
        void = route.void or (other.sound is not None and other.sound <= kept)
        squares = (*route.squares, *reversed(other.road[:kept]), other.base)
        route = Route(squares, ending, (player.name, other.name), void)
        sector = sector.with_player(other.sent_home())
    sector = evolve(sector.with_player(player.sent_home()), routes=(*sector.routes, route))
    return evolve(sector, achievement=sector.achievement or achievement_earned(sector))
