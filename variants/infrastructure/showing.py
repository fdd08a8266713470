"""What the host keeps track of: as a document, as JSON and as a picture."""

from collections.abc import Iterator
from typing import Any

from nomic.plugin import Mark, Ruleset, Scene, Section, Site, Trail, listed, write_moment

from .judging import movers
from .scoring import in_words, prize, scorers
from .sector import Sector
from .text_grid import chart, signs


def sections(rules: Ruleset, sector: Sector) -> Iterator[Section]:
    name, letters, scored = sector.grid.name, signs(sector), scorers(rules, sector)
    cards, crayons = prize(rules, sector.achievement)
    yield Section("Grid", [(line,) for line in chart(sector)], preformatted=True)
    rows = [
        (
            f"{letters[player.name]} {player.name}",
            player.tier,
            name(player.base),
            name(player.at) if player.road else "home",
            f"{player.moves}/{rules.value('turns.moves', int)}",
            "yes" if player.name in scored else "no",
            str(player.spent),
            str(player.gained + cards),
        )
        for player in sector.players
    ]
    yield Section("Players", rows, ("Player", "Tier", "Base", "At", "Moves", "Scored", "Spent", "Owed"))
    lines = [f"Team points: {len(scored)} of {len(sector.players)}"]
    if sector.achievement:
        lines.append(f"Achievement: {sector.achievement}, {in_words(cards, crayons)} each")
    lines.append("Owed: all the cards earned so far" + (", the achievement's among them" if cards else ""))
    if resigned := [player.name for player in sector.players if player.has_resigned]:
        lines.append(f"Resigned: {', '.join(resigned)}")
    if able := [player.name for player in movers(rules, sector)]:
        lines.append(f"May move next: {listed(able, 'or', most=len(able))}")
    else:
        lines.append("The game is over: nobody has a legal move.")
    if sector.ends:
        lines.append(f"Ends: {write_moment(sector.ends)}")
    yield Section("Team", [(line,) for line in lines if sector.players])


def describe(rules: Ruleset, sector: Sector) -> dict[str, Any]:
    name, scored = sector.grid.name, scorers(rules, sector)
    able = [player.name for player in movers(rules, sector)]
    cards, crayons = prize(rules, sector.achievement)
    return {
        "to_play": None,
        "winners": [],
        "over": bool(sector.players) and not able,
        "may_move": able,
        "team_points": len(scored),
        "achievement": sector.achievement and str(sector.achievement),
        "ends": sector.ends and write_moment(sector.ends),
        "players": {
            player.name: {
                "at": name(player.at),
                "base": name(player.base),
                "tier": player.tier,
                "moves_used": player.moves,
                "scored": player.name in scored,
                "cards": player.gained - player.spent,
                "owed": {"cards": player.gained + cards, "crayons": crayons},
            }
            for player in sector.players
        },
    }


def scene(sector: Sector) -> Scene:
    grid, name = sector.grid, sector.grid.name
    marks = [Mark(name(square), "block", meaning="Space Debris") for square in sorted(grid.debris)]
    trails = [
        Trail(tuple(map(name, route.squares)), "Completed route", builder)
        for route in sector.routes
        if not route.void
        for builder in route.builders
    ]
    trails += [
        Trail(tuple(map(name, route.squares)), "Void route, in no player's colour")
        for route in sector.routes
        if route.void
    ]
    for player in sector.players:
        marks.append(Mark(name(player.base), "home", player.name, player.name, meaning="Base"))
        if player.road:
            marks.append(Mark(name(player.at), "piece", owner=player.name, meaning="End of an unfinished route"))
            trails.append(Trail(tuple(map(name, (player.base, *player.road))), "Unfinished route", player.name, True))
    return Scene(
        tuple(Site(name(square), square.column, square.row) for square in grid.squares()),
        marks=tuple(marks),
        trails=tuple(trails),
        players=tuple(player.name for player in sector.players),
        columns=grid.columns,
        rows=tuple(f"{row + 1:02}" for row in range(grid.rows)),
    )
