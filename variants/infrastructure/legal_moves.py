"""The legal moves, each with a made-up card that fits."""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from nomic.plugin import Envelope, Option, Outcome, Problem, Refusal, Ruleset, counted, name_key, plain_marks, quoted

from .building import ending_at, reward
from .cards import card_needed, colours_needed, made_up_card
from .excerpt import Excerpt
from .grid import Direction, Square, towards
from .judging import deadline_problems, movers, route_problem, turn_problems, what_is_open
from .reading import Move
from .sector import Player, Sector
from .ways import open_ways


class Offer(NamedTuple):
    """A legal move, and the squares that it builds on."""

    move: Move
    squares: tuple[Square, ...]


def _made_up_move(rules: Ruleset, sector: Sector, player: Player, direction: Direction, aim: Square) -> Move:
    card = made_up_card(sector.grid, aim, colours_needed(rules, player.tier, direction))
    return Move(player.name, player.at, direction, aim, card)


def offers(rules: Ruleset, sector: Sector, player: Player) -> Iterator[Offer]:
    """What the grid leaves open to a player, whether or not they may move now."""
    for way, aims in open_ways(sector, player):
        for aim in aims:
            yield Offer(_made_up_move(rules, sector, player, way.direction, aim), way.squares_to(aim))


def _option(rules: Ruleset, sector: Sector, player: Player, offer: Offer) -> Option:
    grid, (move, squares) = sector.grid, offer
    return Option(
        move.written(grid),
        player.name,
        grid.name(squares[-1]),
        route=tuple(map(grid.name, (move.start, *squares))),
        cost=card_needed(grid, move.aim, colours_needed(rules, player.tier, move.direction)),
        gain=counted(reward(rules, ending_at(sector, squares[-1])), "card"),
    )


def _asked_for(rules: Ruleset, sector: Sector, after: str) -> list[Player]:
    """The player whose name starts `after`; if it is empty, all who may move."""
    if not after.strip():
        return movers(rules, sector)
    player = sector.named(Excerpt(plain_marks(after).partition(":")[0]))
    if problems := list(turn_problems(rules, sector, player, None)):
        raise Refusal(Outcome.ILLEGAL, *problems)
    return [player]


def options(rules: Ruleset, sector: Sector, after: str, envelope: Envelope) -> list[Option]:
    """`after` narrows them to those that start like it: `Rushton`, or `Rushton : D04 right`."""
    if any(deadline_problems(rules, sector, envelope, None)):
        return []
    players, start = _asked_for(rules, sector, after), name_key(after)
    every = (_option(rules, sector, player, offer) for player in players for offer in offers(rules, sector, player))
    return [option for option in every if not start or name_key(option.play).startswith(start)]


def option_to(rules: Ruleset, sector: Sector, destination: str, after: str, envelope: Envelope) -> Option:
    """A move that stops on a square, or failing that is aimed at it."""
    square = sector.grid.read(Excerpt(plain_marks(destination).strip()))
    if late := list(deadline_problems(rules, sector, envelope, None)):
        raise Refusal(Outcome.ILLEGAL, *late)
    players = _asked_for(rules, sector, after)
    aimed = [(p, offer) for p in players for offer in offers(rules, sector, p) if offer.move.aim == square]
    if aimed:
        return _option(rules, sector, *min(aimed, key=lambda each: each[1].squares[-1] != square))
    for player in players:
        if direction := towards(player.at, square):
            move = _made_up_move(rules, sector, player, direction, square)
            if problem := route_problem(rules, sector, player, move):
                raise Refusal(Outcome.ILLEGAL, evolve(problem, message=f"For {player.name}: {problem.message}"))
    if not players:
        raise Refusal(Outcome.ILLEGAL, Problem("Nobody has a legal move, so the game is over."))
    facts = f"{quoted(destination)} is not along the row or column of anyone who may move."
    raise rules.illegal("IN4", facts, what_is_open(sector, players[0]))
