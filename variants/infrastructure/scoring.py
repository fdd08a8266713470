"""Networks, points and achievements (IN13 and IN15). A void route has no part in any of them."""

from nomic.plugin import Ruleset, counted

from .grid import Square
from .sector import Achievement, Ending, Sector


def networks(sector: Sector) -> list[set[Square]]:
    """The squares of each network. A base that nothing reaches is a network by itself."""
    found = [{base} for base in sector.bases]
    for route in sector.routes:
        if not route.void:
            touched = [network for network in found if not network.isdisjoint(route.squares)]
            found = [network for network in found if network not in touched] + [set(route.squares).union(*touched)]
    return found


def builders(sector: Sector) -> set[str]:
    return {name for route in sector.routes if not route.void for name in route.builders}


def scorers(rules: Ruleset, sector: Sector) -> list[str]:
    large = [
        network
        for network in networks(sector)
        if len(network & sector.bases.keys()) >= rules.value("scoring.bases", int)
    ]
    built = builders(sector)
    return [p.name for p in sector.players if p.name in built and any(p.base in network for network in large)]


def new_scorers(rules: Ruleset, before: Sector, after: Sector) -> list[str]:
    return sorted(set(scorers(rules, after)) - set(scorers(rules, before)))


def achievement_earned(sector: Sector) -> Achievement | None:
    """What the routes would earn if they had only now united every base."""
    if len(sector.players) < 2 or len(networks(sector)) > 1:
        return None
    routes = [route for route in sector.routes if not route.void]
    if all(route.ending in (Ending.REACHED, Ending.MET) for route in routes):
        return Achievement.RING
    joins = [route for route in routes if route.ending is Ending.JOINED]
    for highway in (route for route in routes if route.ending is not Ending.JOINED):
        joined = {join.squares[0] for join in joins if join.squares[-1] in highway.squares[1:-1]}
        if {highway.squares[0], highway.squares[-1], *joined} == sector.bases.keys():
            return Achievement.HIGHWAY
    return Achievement.WHATEVER


def prize(rules: Ruleset, achievement: Achievement | None) -> tuple[int, int]:
    """The cards and crayons that each player gets."""
    if not achievement:
        return 0, 0
    key = f"achievements.{achievement.lower().replace(' ', '-')}"
    return rules.value(f"{key}.cards", int), rules.value(f"{key}.crayons", int)


def in_words(cards: int, crayons: int) -> str:
    return counted(cards, "card") + (f" and {counted(crayons, 'crayon')}" if crayons else "")
