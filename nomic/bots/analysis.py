"""Where a game was won and lost: wins in one that were missed, and Plays that allowed one."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random
from typing import Literal, NamedTuple

from nomic import Game, Option, Refusal, Replay, Verdict
from nomic.bots import searched_play, turns_from_win, with_posting_time
from nomic.plugin import State

# How many other Plays are tried for a defence, and for how many of them a rival's win is sought afresh.
_MOST_DEFENCES = 500
_MOST_SEARCHES = 40


class Finding(NamedTuple):
    """`player` made the Turn, and `play` is the winning Play. `better` is what they could have played instead."""

    turn: int
    kind: Literal["missed-win", "allowed-win"]
    player: str
    play: str
    better: str

    def __str__(self) -> str:
        if self.kind == "missed-win":
            return f"{self.player} missed a win in one, by {self.play}."
        return f"{self.player} allowed a win in one, by {self.play}. None is found after {self.better}."


class Analysis(NamedTuple):
    """`estimates` has, for each Turn, how many more each Player would need to win if left alone."""

    findings: list[Finding]
    estimates: dict[int, dict[str, float]]


def analyse(replayed: Replay, progress: Callable[[float], None] = lambda done: None) -> Analysis:
    """Only the main line is looked at. Every Play in a Finding has been judged by the referee."""
    analysis = Analysis([], {})
    for path, step, before, after in replayed.walk():
        if len(path) == 1 and step.kind == "play" and step.verdict:
            analysis.findings.extend(_findings(step.verdict, before, after))
            guesses = {player: turns_from_win(after, player) for player in after.players}
            analysis.estimates[step.verdict.number] = {name: n for name, n in guesses.items() if n is not None}
            progress((path[0] + 1) / len(replayed.steps))
    return analysis


def _findings(turn: Verdict, before: Game, after: Game) -> Iterator[Finding]:
    player = turn.player
    if player in after.winners:
        return
    if missed := before.winning_play(player):
        yield Finding(turn.number, "missed-win", player, missed.play, missed.play)
    allowed = _rivals_win(after, player)
    if allowed and (better := missed.play if missed else _defence(before, player, allowed)):
        yield Finding(turn.number, "allowed-win", player, allowed.play, better)


def _ready(game: Game) -> Game:
    """Where there is no order of play, whether a rival may play depends on the time."""
    return game if game.to_play else with_posting_time(game)


def _beats(game: Game, play: str | Option, player: str) -> bool:
    if not game.check(play, explain=False):
        return False
    winners = game.suppose(play).winners
    return bool(winners) and player not in winners


def _rivals_win(game: Game, player: str) -> Option | None:
    if game.is_over:
        return None
    game = _ready(game)
    rivals = [name for name in ([game.to_play] if game.to_play else game.players) if name != player]
    return next((win for win in map(game.winning_play, rivals) if win and _beats(game, win, player)), None)


def _defence(game: Game, player: str, win: Option) -> str | None:
    """A Play after which no rival's win is found. The wins already known are tried first, since that is quick."""
    wins = [win]
    for play in islice(_other_plays(game, player, win), _MOST_DEFENCES):
        after = game.suppose(play)
        if after.is_over and player not in after.winners:
            continue
        if any(_beats(_ready(after), known, player) for known in wins):
            continue
        if not (another := _rivals_win(after, player)):
            return after.turns[-1].reading
        wins.append(another)
        if len(wins) > _MOST_SEARCHES:
            break
    return None


def _other_plays(game: Game, player: str, win: Option) -> Iterator[str]:
    """The searcher's choice, and then each Move with each Action after it, those nearest the win's route first."""
    if searched := searched_play(game, player, Random(0)):
        yield searched
    moves = [move for move in game.every_move() if move.player == player]
    if isinstance(state := game.state, State):
        distances = [state.board.distances(station) for station in win.route]
        moves.sort(key=lambda move: min((far[move.destination] for far in distances if move.destination), default=0))
    for move in moves:
        yield move.play
        try:
            yield from (option.play for option in game.legal_actions(move, every=False))
        except Refusal:
            continue
