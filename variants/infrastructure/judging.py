"""Which rules a move breaks (IN1 to IN9)."""

from collections.abc import Iterator

from nomic.plugin import Envelope, Problem, Ruleset, Span, counted, listed, write_moment

from .cards import colour_group, colours_needed, initials, made_up_card
from .grid import DIGITS, Grid, towards
from .reading import Move
from .sector import Player, Sector
from .ways import Obstacle, Way, open_ways, survey, ways_out


def deadline_problems(rules: Ruleset, sector: Sector, envelope: Envelope, span: Span | None) -> Iterator[Problem]:
    if sector.ends and envelope.posted and envelope.posted > sector.ends:
        facts = f"The game ended at {write_moment(sector.ends)}; this was posted at {write_moment(envelope.posted)}."
        yield rules.problem("IN9", facts, "The host can extend it with a later @ends.", span)


def has_turn(rules: Ruleset, sector: Sector, player: Player) -> bool:
    if player.has_resigned:
        return False
    return player.moves < rules.value("turns.moves", int) and player.name not in sector.waiting


def movers(rules: Ruleset, sector: Sector) -> list[Player]:
    """Those who have a legal move."""
    return [player for player in sector.players if has_turn(rules, sector, player) and open_ways(sector, player)]


def turn_problems(rules: Ruleset, sector: Sector, player: Player, span: Span | None) -> Iterator[Problem]:
    if has_turn(rules, sector, player):
        return
    others = [other.name for other in movers(rules, sector)]
    hint = f"{listed(others, 'or')} may move now." if others else "Nobody has a legal move, so the game is over."
    if player.has_resigned:
        yield rules.problem("IN2/resign", f"{player.name} has resigned.", hint, span)
    elif player.moves >= rules.value("turns.moves", int):
        yield rules.problem("IN2", f"{player.name} has used all {rules.value('turns.moves', int)} moves.", hint, span)
    else:
        since = sector.waiting[::-1].index(player.name)
        facts = f"Teammates have made {counted(since, 'move')} since {player.name}'s last"
        yield rules.problem("IN1", f"{facts}, and must make {rules.value('turns.between', int)}.", hint, span)


def card_problems(rules: Ruleset, grid: Grid, move: Move) -> Iterator[Problem]:
    card, aim, span = move.card, move.aim, move.spans.get("card")
    needs = f"{grid.name(aim)} needs a card numbered {aim.row + 1:02} whose deck starts with {initials(grid, aim)}"
    hint = f"{needs}, such as {made_up_card(grid, aim).name}."
    faults = [f"is numbered {card.number:02}"] if card.number != aim.row + 1 else []
    if card.initial not in grid.columns[aim.column]:
        faults.append(f"starts with {'a digit' if card.initial == DIGITS else card.initial}")
    if card.initial == DIGITS and DIGITS not in grid.columns:
        yield rules.problem(
            "IN5/digits", f"{card.name} starts with a digit, and this grid has no column #.", hint, span
        )
    elif faults:
        yield rules.problem("IN5", f"{card.name} {listed(faults)}, so it does not fit {grid.name(aim)}.", hint, span)


def colour_problems(rules: Ruleset, player: Player, move: Move) -> Iterator[Problem]:
    needed, card = colours_needed(rules, player.tier, move.direction), move.card
    if needed and card.colours and not set(needed) & set(card.colours):
        facts = f"{player.name} is {player.tier}, and {card.name} is {listed(card.colours)}."
        hint = f"Moving {move.direction} takes one of the {colour_group(move.direction)} colours: "
        yield rules.problem("IN6", facts, f"{hint}{listed(needed, 'or')}.", move.spans.get("colours"))


def line_problem(rules: Ruleset, grid: Grid, move: Move) -> Problem | None:
    """What is wrong with the line of a move, whatever stands on the grid."""
    start, aim, plain = grid.name(move.start), grid.name(move.aim), towards(move.start, move.aim)
    if move.start == move.aim:
        hint = "Aim at another square of the row or column."
        return rules.problem("IN4/still", f"This move starts at {aim}.", hint, move.spans.get("aim"))
    if not plain:
        corners = (move.start._replace(row=move.aim.row), move.start._replace(column=move.aim.column))
        hint = f"It takes two moves, turning at {listed(map(grid.name, corners), 'or')}."
        facts = f"{aim} is in neither the row nor the column of {start}."
        return rules.problem("IN4", facts, hint, move.spans.get("aim"))
    if plain.is_vertical != move.direction.is_vertical:
        facts = f"{aim} is not {move.direction} from {start}."
        return rules.problem("IN4", facts, f'Write "{plain}".', move.spans.get("direction"))
    return None


def route_problem(rules: Ruleset, sector: Sector, player: Player, move: Move) -> Problem | None:
    """Why a move cannot be drawn on the grid, if it cannot."""
    grid = sector.grid
    if move.start != player.at:
        where = "the end of an unfinished route" if player.road else "home, with no unfinished route"
        facts = f"{player.name} is at {where}, not at {grid.name(move.start)}."
        return rules.problem("IN3", facts, f"Start from {grid.name(player.at)}.", move.spans.get("start"))
    if crooked := line_problem(rules, grid, move):
        return crooked
    way = survey(sector, player, move.direction)
    if move.aim not in way.ahead[: way.to_edge] and (others := ways_out(sector, player)):
        facts = f"Going {move.direction} to {grid.name(move.aim)} wraps round the edge, but {player.name} can still go "
        facts += f"{listed((other.direction for other in others), 'or')}."
        hint = f"Without wrapping, {grid.name(move.aim)} is {towards(move.start, move.aim)} from here."
        return rules.problem("IN4/wrap", facts, hint, move.spans.get("direction"))
    if move.aim in way.aims(wrapping=True):
        return None
    return _overshoot(rules, sector, way, move) if way.has_contact else _closed(rules, sector, player, way, move)


def _overshoot(rules: Ruleset, sector: Sector, way: Way, move: Move) -> Problem:
    grid, contact = sector.grid, way.ahead[way.clear]
    if way.obstacle is Obstacle.COMPLETED:
        what = "a completed route"
    elif way.obstacle is Obstacle.BASE:
        what = f"{sector.bases[contact].name}'s base"
    else:
        what = f"{sector.unfinished[contact].name}'s unfinished route"
    facts = f"The way to {grid.name(move.aim)} touches {what} at {grid.name(contact)}."
    hint = f"Aim at {grid.name(contact)}, with a card such as {made_up_card(grid, contact).name}."
    return rules.problem("IN7", facts, hint, move.spans.get("aim"))


def _closed(rules: Ruleset, sector: Sector, player: Player, way: Way, move: Move) -> Problem:
    name, square = player.name, sector.grid.name(way.ahead[way.clear])
    hint, span = what_is_open(sector, player), move.spans.get("aim" if way.clear else "direction")
    if way.obstacle is Obstacle.DEBRIS:
        return rules.problem("IN8/debris", f"The very next square, {square}, is Space Debris.", hint, span)
    if way.obstacle is Obstacle.OWN_JUNCTION:
        return rules.problem("IN8/twice", f"{name} has joined a route at {square} already.", hint, span)
    if not (route := sector.route_by_side(player.at, way.ahead[0])):
        what = "base" if way.ahead[way.clear] == player.base else "unfinished route"
        return rules.problem("IN8/loop", f"This runs into {name}'s own {what} at {square}.", hint, span)
    if name in route.builders:
        return rules.problem("IN8", f"{name} has already built {way.direction} from the base.", hint, span)
    facts = f"{route.builders[0]}'s route enters {name}'s base by that side."
    return rules.problem("IN8/entered", facts, hint, span)


def what_is_open(sector: Sector, player: Player) -> str:
    ways = [
        f"{way.direction} as far as {sector.grid.name(way.squares_to(aims[-1])[-1])}"
        for way, aims in open_ways(sector, player)
    ]
    start = f"From {sector.grid.name(player.at)}, {player.name}"
    return f"{start} can go {listed(ways, 'or')}." if ways else f"{start} has no way left."
