"""Rule 2.4.4, Crash Barrier."""

from collections.abc import Iterator

from nomic.plugin import PLASTIC, Action, FrozenMap, Halt, Turn, hookimpl
from nomic.vanilla import HAT_KINDS, stack_spent, take, token_stacks

from .losses import choice_for, lose_plastic


@hookimpl
def check_form(turn: Turn) -> None:
    reaches_the_move = len(turn.judged) >= len(turn.play.before)
    if reaches_the_move and turn.play.holds("crash") and turn.play.move and not turn.play.move.to:
        turn.forbid("2.4.4/terms", "A Crash needs a Move, not a Pass.", span=turn.play.move.span)


@hookimpl
def terrain(turn: Turn) -> Iterator[Halt]:
    if turn.played("crash"):
        yield Halt("2.4.4", "A Crash ends where the Piece would first have rebounded, short of its full LV.")


@hookimpl
def after_move(turn: Turn) -> None:
    for crash in turn.played("crash"):
        if not turn.route or turn.route.special:
            turn.forbid("2.4.4/terms", "A Crash needs a normal Move.")
        caught = _players_in_range(turn, turn.here("2.4.4").station)
        for choice in crash.choices:
            if "player" in choice.slots and choice["player"] not in caught:
                raise turn.illegal("2.4.4", f"The Crash does not reach {choice['player']}.", span=choice.span)
        turn.set_lv(turn.mover, 0, "2.4.4")
        for player, station in caught.items():
            _take_losses(turn, crash, player, station)


@hookimpl
def fillings(turn: Turn, id: str) -> Iterator[Action]:
    """What each Player has to lose. A lost Token is offered only to the Stacks that there are."""
    for name, player in turn.players.items():
        if id == "loses-hat":
            kinds = [kind for kind in HAT_KINDS if f"{kind} Hat" in player.possessions]
            yield from (Action(id, FrozenMap(player=name, kind=kind)) for kind in kinds)
        elif id == "loses-token":
            for token in (kind for kind in PLASTIC if player.tokens[kind]):
                yield Action(id, FrozenMap(player=name, token=token))
                yield from (Action(id, FrozenMap(player=name, token=token, station=at)) for at in token_stacks(turn))


def _players_in_range(turn: Turn, wreck: str) -> dict[str, str]:
    """The Players less than half the LV away, each with where they are."""
    distance = turn.board.distances(wreck)
    return {
        player: piece.place.station
        for player in turn.players
        for piece in turn.pieces_of(player)
        if piece.place and 2 * distance[piece.place.station] < turn.player.lv
    }


def _take_losses(turn: Turn, crash: Action, player: str, station: str) -> None:
    carried = turn.players[player].possessions
    token, hat = choice_for(crash, "loses-token", player), choice_for(crash, "loses-hat", player)
    if token and "Money Belt" in carried:
        turn.forbid("2.4.4", f"{player}'s Money Belt keeps their Tokens.", subject=player, span=token.span)
    if token or "Money Belt" not in carried:
        lost = lose_plastic(turn, player, token, "2.4.4")
        if token and "station" in token.slots:
            turn.span = token.span
            stack_spent(turn, lost, token["station"], station)
    hats = [f"{kind} Hat" for kind in ([hat["kind"]] if hat else HAT_KINDS) if f"{kind} Hat" in carried]
    if hat and not hats:
        raise turn.illegal("2.4.4", f"{player} has no {hat['kind']} Hat.", span=hat.span)
    pigeons = [] if "Overpriced Baguette" in carried else [item for item in carried if item == "Pigeon"]
    for item in hats[:1] + pigeons:
        take(turn, player, item, "2.4.4")
