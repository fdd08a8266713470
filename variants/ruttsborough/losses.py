"""The Plastic Token that a Crash or a Driveback costs its victim."""

from nomic.plugin import PLASTIC, TOKEN_NAMES, Action, Tokens, Turn, first_held


def choice_for(action: Action, choice_id: str, player: str) -> Action | None:
    return next((choice for choice in action.choices if choice.id == choice_id and choice["player"] == player), None)


def lose_plastic(turn: Turn, player: str, choice: Action | None, rule: str) -> Tokens:
    """Take the chosen Token, or else the first that the Player holds, if any."""
    held = turn.players[player].tokens
    kind = choice["token"] if choice else first_held(turn, held, PLASTIC)
    if choice and (kind not in PLASTIC or not held[kind]):
        raise turn.illegal(rule, f"{player} has no {TOKEN_NAMES[choice['token']]} Plastic to lose.", span=choice.span)
    lost = Tokens.of(kind) if kind else Tokens()
    turn.lose(player, lost, rule)
    return lost
