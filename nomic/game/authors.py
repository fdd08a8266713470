"""Whose a Play is, and what one Player may write: eir own Plays, and another's where a rule allows it."""

import re
from datetime import datetime

from nomic.game.game import Game
from nomic.model.names import name_key
from nomic.model.verdict import Outcome, Problem, Refusal, Verdict
from nomic.referees import referee_for


def author_of(play: str) -> str:
    return play.partition(":")[0].strip()


def player_key(author: str) -> str:
    """A name's key, without a Piece's number or a label in brackets."""
    return name_key(re.sub(r"\s*(?:-\s*[0-9]+|\(.*\))$", "", author))


def is_timeout(play: str) -> bool:
    return name_key(re.sub(r"\{[^{}]*\}|\[[^\[\]]*\]", "", play.partition(":")[2])) == "timeout"


def player_of(game: Game, play: str) -> str:
    """The Player whose Play this is, legal or not."""
    author = author_of(play)
    for name in game.players:
        if name_key(name) in (name_key(author), player_key(author)):
            return name
    try:
        return referee_for(game.variants, game.edition).player_named(game.state, author)
    except Refusal:
        return author


def proxies(game: Game, player: str) -> tuple[str, ...]:
    return tuple(referee_for(game.variants, game.edition).proxies(game.state, player))


def written_by(game: Game, writer: str, player: str, moment: datetime) -> Game:
    """The game, ready for a Play that `writer` makes for `player` at this time. No waiting `@by` names another."""
    game = game.posted(moment)
    is_plain = player == writer and game._so_far.envelope.by in (None, "", writer)
    return game if is_plain or writer not in game.players else game.direct(f"@by {writer}")


def authors_for(game: Game, writer: str, moment: datetime) -> dict[str, str]:
    """The names with which a Player may sign a Play now, each with the Player whose it is."""
    if game.is_over or writer not in game.players:
        return {}
    if not game.action_ids():
        return {writer: writer} if any(move.player == writer for move in game.posted(moment).legal_moves()) else {}
    to_play, found = game.to_play, dict[str, str]()
    for player in [to_play] if to_play else game.players:
        if player == writer or writer in proxies(game, player):
            found |= {each.author: player for each in written_by(game, writer, player, moment).prospects(player)}
    return found


def _barred(verdict: Verdict, message: str) -> Verdict:
    return Verdict(
        Outcome.ILLEGAL, verdict.player, problems=(Problem(message),), number=verdict.number, text=verdict.text
    )


def judged_for(game: Game, writer: str, play: str, moment: datetime) -> tuple[Game, Verdict]:
    """The game ready for a Play by a known writer, and the Verdict on it. No Timeout stands on unchecked time."""
    player = player_of(game, play)
    is_others = player != writer and player in game.players
    may_write = not is_others or is_timeout(play) or writer in proxies(game, player)
    ready = written_by(game, writer, player if is_others and may_write else writer, moment)
    verdict = ready.check(play)
    if not may_write or (verdict and verdict.player != writer and (verdict.allowed or verdict.player != player)):
        return ready, _barred(verdict, f"{writer} may not play for {verdict.player if verdict else player}.")
    if verdict and verdict.allowed and game.to_play not in (None, verdict.player):
        return ready, _barred(
            verdict, f"The Speaker's @allow is for the next Play of {game.to_play}, whose Turn it is."
        )
    if verdict and is_timeout(verdict.reading) and not (game.deadline and moment >= game.deadline):
        return ready, _barred(
            verdict, "The last Play has no posting time, so the hours before a Timeout cannot be checked."
        )
    return ready, verdict


def buzzable_by(game: Game, player: str) -> list[int]:
    """The Turns that a Player could still Buzz."""
    so_far = game._so_far
    window = so_far.referee.buzzing_window(so_far.state)
    if window is None or so_far.buzz or player not in game.players:
        return []
    return [turn.number for turn in game.turns[-window - 1 :] if turn.player != player]
