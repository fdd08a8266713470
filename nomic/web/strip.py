"""The strip above the board: each Player, what they hold, and how near they are to winning."""

from typing import Any

from nomic import Game, Refusal
from nomic.bots.estimate import turns_to_win
from nomic.game.authors import label_of
from nomic.model.scene import Scene
from nomic.model.state import State
from nomic.vanilla import DRONE
from nomic.views.glyphs import glyph, owners_in
from nomic.views.markup import visible


def _scene(game: Game) -> Scene:
    try:
        return game.scene()
    except Refusal:
        return Scene(())


def awaited(game: Game) -> list[str]:
    """Those for whom the game waits. It is empty if only the clock decides who may play."""
    if game.is_over:
        return []
    if game.to_play:
        return [game.to_play]
    if game.action_ids():
        return []
    return list(dict.fromkeys(move.player for move in game.legal_moves()))


def labels(game: Game) -> dict[str, str]:
    return {name: visible(label_of(game, name)) for name in game.players}


def _sites(scene: Scene, name: str) -> list[str]:
    """Where a Player's Pieces stand, or else their Home. A Piece with no owner is everyone's."""
    pieces = [mark.site for mark in scene.marks if mark.kind == "piece" and mark.owner in (name, "")]
    return pieces or [mark.site for mark in scene.marks if mark.kind == "home" and mark.owner == name]


def _waits(game: Game) -> dict[str, str | None]:
    """When each Player may next play, in a game with no order of play."""
    if game.to_play or not isinstance(game.state, State):
        return {}
    return {name: player.get("may_play_from") for name, player in game.describe()["players"].items()}


def _holdings(state: State, name: str) -> dict[str, Any]:
    player, turns = state.players[name], turns_to_win(state, name)
    return {
        "pieces": {
            each.name: each.place.station for each in state.pieces.values() if each.owner == name and each.place
        },
        "lv": player.lv,
        "tokens": dict(player.tokens.held()),
        "turns_to_win": None if turns is None else round(turns),
    }


def players(game: Game) -> list[dict[str, Any]]:
    """The Drone is left out while nobody plays it."""
    scene, state, waits = _scene(game), game.state, _waits(game)
    owners, found = owners_in(scene), []
    for name, label in labels(game).items():
        shown: dict[str, Any] = {
            "name": name,
            "label": label,
            "sign": glyph("piece", owners[name]) if name in owners else "",
            "sites": _sites(scene, name),
            "may_play_from": waits.get(name),
        }
        if isinstance(state, State):
            if name == DRONE and not state.players[name].active:
                continue
            shown |= _holdings(state, name)
        found.append(shown)
    return found
