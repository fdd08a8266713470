"""What is worth pointing out in a position: a win, what a Move would allow, and where Tokens can still be run."""

from collections.abc import Sequence

from nomic.advice.adviser import Options
from nomic.crescent.referee import Crescent
from nomic.engine.form import barred_by
from nomic.game.game import Game
from nomic.model.phrase import Phrase
from nomic.model.verdict import Option
from nomic.vanilla.tokens import termini_left


def allowed_by(game: Game, moves: Sequence[Option]) -> dict[str, list[str]]:
    """For each Move's Play, the Actions that it allows which strike at a rival or earn Tokens for nothing."""
    if not isinstance(referee := game.so_far.referee, Crescent):
        return {}
    options = Options(referee.reader, game.state, game.so_far.envelope)
    names = {
        id: _name(options.vocabulary.wordings[id][0])
        for id, row in game.state.rules.actions.items()
        if not row.lost and row.phase != "pre" and (row.targets or (row.gain and not row.cost))
    }
    return {move.play: [names[id] for id in options.open_after(move.play, names)] for move in moves}


def _name(phrase: Phrase) -> str:
    """`Shunting`, of `Shunting {pieces} to {spot}`."""
    return phrase.template.partition("{")[0].strip().removesuffix(" to") or phrase.template.replace("{}", "").strip()


def termini_to_run(game: Game, player: str) -> list[tuple[str, int | None]]:
    """The Termini where this Player may still run Tokens, nearest first, each with how many Stations away it is."""
    if not isinstance(referee := game.so_far.referee, Crescent):
        return []
    table = referee.table(game.state)
    if barred_by(table, table.rules.actions["token-running"]):
        return []
    distances = [table.board.distances(piece.place.station) for piece in table.pieces_of(player) if piece.place]
    found = [(name, min((each[name] for each in distances), default=None)) for name in termini_left(table, player)]
    return sorted(found, key=lambda each: (each[1] or 0, each[0]))


def why_no_actions(game: Game) -> str:
    if not game.action_ids():
        return "This game has no Actions: `moves` lists every Play."
    return "The game is over." if game.is_over else "No Action is open just now."
