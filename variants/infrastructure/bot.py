"""A bot that plays for the team: points first, then one network, then cards."""

from collections import deque
from random import Random

from nomic.plugin import Ruleset, counted, listed

from .building import build, ending_at, reward
from .grid import Direction, Square
from .legal_moves import Offer, offers
from .scoring import builders, networks, new_scorers
from .sector import Player, Sector
from .ways import CONTACTS, obstacle_at, open_ways

# What each outcome is worth, in cards.
_POINT = 100
_FIRST_ROUTE = 30
_LINK = 20
_APPROACH = 18
_STRANDED = 150


def best_move(rules: Ruleset, sector: Sector, player: Player, chance: Random) -> str:
    """The move, with a Note of its reason. The player must have one."""
    distances = _moves_to(sector, _goals(sector, player))
    choices = [offer for offer in offers(rules, sector, player) if offer.move.aim == offer.squares[-1]]
    weighed = [(*_weighed(rules, sector, player, offer, distances), offer) for offer in choices]
    _, reason, best = max(weighed, key=lambda each: each[0] + chance.uniform(0, 0.2))
    return f"{best.move.written(sector.grid)}\n    {{ Note: {reason} }}"


def _goals(sector: Sector, player: Player) -> list[Square]:
    """The squares worth touching: any at all for a first route, and then those outside their own network."""
    own = next(network for network in networks(sector) if player.base in network)
    known = own if player.name in builders(sector) else set()
    return [s for s in sector.grid.squares() if s not in known and obstacle_at(sector, player, s) in CONTACTS]


def _moves_to(sector: Sector, goals: list[Square]) -> dict[Square, int]:
    """How many moves it takes from each free square to touch a goal, without wrapping."""
    grid, distances, queue = sector.grid, dict.fromkeys(goals, 0), deque(goals)
    free = set(filter(sector.is_free, grid.squares()))
    while queue:
        square = queue.popleft()
        for direction in Direction:
            for distance in range(grid.to_edge(square, direction)):
                if (further := grid.step(square, direction, distance + 1)) not in free:
                    break
                if further not in distances:
                    distances[further] = distances[square] + 1
                    queue.append(further)
    return distances


def _stranded(sector: Sector) -> int:
    """How many players have neither a route to their name nor a way to make one."""
    built = builders(sector)
    return sum(player.name not in built and not open_ways(sector, player) for player in sector.players)


def _weighed(
    rules: Ruleset, sector: Sector, player: Player, offer: Offer, distances: dict[Square, int]
) -> tuple[float, str]:
    stop = offer.squares[-1]
    # A short route leaves teammates more room.
    worth = -len(offer.squares) / 50
    if not (ending := ending_at(sector, stop)):
        left = distances.get(stop, 0)
        if 0 < left < rules.value("turns.moves", int) - player.moves:
            return worth + _APPROACH - 2 * left, f"A teammate is {counted(left, 'move')} from there."
        return worth, "Keeping the turns going."
    after = build(rules, sector, player, offer.squares)
    points = new_scorers(rules, sector, after)
    links, first_routes = len(networks(sector)) - len(networks(after)), len(builders(after) - builders(sector))
    worth += _POINT * len(points) + _FIRST_ROUTE * first_routes + _LINK * links + reward(rules, ending)
    worth -= _STRANDED * (_stranded(after) - _stranded(sector))
    if points:
        return worth, f"This scores for {listed(points)}."
    if links or first_routes:
        return worth, "Linking up with a teammate." if links else "A first route, to score with later."
    return worth, "Completing a route for the cards."
