"""What a whole Play has cost its Player, for comparing one with another."""

from functools import lru_cache

from nomic.engine.turn import Turn
from nomic.model.tokens import Tokens


def token_changes(turn: Turn) -> tuple[tuple[int, ...], ...]:
    return tuple([event.tokens for event in turn.events if event.holder == turn.mover])


@lru_cache(maxsize=256)
def lost_and_gained(changes: tuple[tuple[int, ...], ...]) -> tuple[Tokens, Tokens]:
    gained = sum((Tokens(change) for change in changes if sum(change) > 0), Tokens())
    return gained - sum(map(Tokens, changes), Tokens()), gained


def play_cost(turn: Turn) -> tuple[int, int, int]:
    """What a Play costs, with Plastic counted as Bronze; then how long it takes, and how much it says."""
    lost, _ = lost_and_gained(token_changes(turn))
    worth = lost.total + sum(
        lost[kind] * (turn.rules.value(f"worth.{name}", int) - 1) for kind, name in (("Si", "silver"), ("Go", "gold"))
    )
    eaten = len(turn.before.players[turn.mover].possessions) > len(turn.player.possessions)
    return worth + eaten, turn.minutes, len(turn.play.actions)
