"""What is worth pointing out in a position: a win, what a Move would allow, and where Tokens can still be run."""

from collections.abc import Sequence

from nomic.crescent.referee import Crescent
from nomic.engine.form import barred_by
from nomic.game.game import Game
from nomic.game.rulebook import rulebook
from nomic.model.verdict import Option
from nomic.vanilla.tokens import termini_left


def allowed_by(game: Game, moves: Sequence[Option]) -> dict[str, list[str]]:
    """For each Move's Play, the Actions that strike at a rival or earn Tokens, which it allows and a Pass does not."""
    if not game.action_ids():
        return {}
    rows = game.state.rules.actions
    names = {
        action["id"]: action["phrase"].partition("<")[0].strip("[ ]") or action["phrase"]
        for action in rulebook(game)["actions"]
        if rows[action["id"]].targets or rows[action["id"]].gain
    }

    def open_after(play: str) -> list[str]:
        return [id for id in names if game.legal_actions(play, [id], every=False)]

    authors = {move.play.partition(":")[0] for move in moves}
    anyway = {author: open_after(f"{author}: Pass") for author in authors if game.check(f"{author}: Pass")}
    return {
        move.play: [names[id] for id in open_after(move.play) if id not in anyway.get(move.play.partition(":")[0], ())]
        for move in moves
        if move.destination
    }


def termini_to_run(game: Game, player: str) -> list[tuple[str, int | None]]:
    """The Termini where this Player may still run Tokens, nearest first, each with how many Stations away it is."""
    if not isinstance(referee := game._so_far.referee, Crescent):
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
