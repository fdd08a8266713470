"""What a rival could do to a Player next: win, or Shunt them for Gold."""

from collections.abc import Iterator

from nomic import Game, Option, Refusal
from nomic.bots.search import side_of
from nomic.plugin import State
from nomic.vanilla import DRONE


def warnings(game: Game, player: str, play: str) -> Iterator[str]:
    """A sentence on any threat that this Play leaves, or else on one that a Pass would have left."""
    if not isinstance(game.state, State) or not (prospects := game.prospects(player)):
        return
    side = side_of(game.state, player, prospects[0].allies)
    after, passing = game.suppose(play), f"{prospects[0].author} : Pass"
    if after.is_over:
        return
    if threat := _threat(after, side):
        yield f"Beware: after this, {threat}."
    elif game.check(passing, explain=False) and (threat := _threat(game.suppose(passing), side)):
        yield f"Beware: if you Pass, {threat}."


def _threat(game: Game, side: frozenset[str]) -> str | None:
    state: State = game.state
    if state.winners:
        return None
    if state.to_play in side:
        # A rival is next but one, if the Drone or an ally comes between.
        passing = f"{state.to_play} : Pass"
        if not game.check(passing, explain=False) or (game := game.suppose(passing)).state.to_play in side:
            return None
        state = game.state
    rivals = [name for name in ([state.to_play] if state.to_play else state.players) if name not in side]
    for rival in rivals:
        if rival != DRONE and (win := game.winning_play(rival)):
            return f"{rival} can win by {win.unsigned}"
    for rival in rivals:
        if shunt := _robbery(game, rival, side):
            return f"{rival} can take Gold by {shunt.unsigned}"
    return None


def _robbery(game: Game, rival: str, side: frozenset[str]) -> Option | None:
    state: State = game.state
    gold = sum(state.players[name].tokens["Go"] for name in side)
    places = {piece.place[:2] for piece in state.pieces.values() if piece.place and piece.owner in side}
    if not gold or not game.prospects(rival):
        return None
    for station, line in sorted(places):
        try:
            move = game.way_to(f"{game.prospects(rival)[0].spell(station)} ({line})")
        except Refusal:
            continue
        if move.player != rival:
            continue
        for shunt in game.legal_actions(move, ["shunting"], every=False):
            after = game.suppose(shunt).state
            if sum(after.players[name].tokens["Go"] for name in side) < gold:
                return shunt
    return None
