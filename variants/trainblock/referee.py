"""Trainblock's Referee."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from attrs import evolve

from nomic.plugin import (
    Directive,
    Envelope,
    Option,
    Outcome,
    Referee,
    Refusal,
    Ruleset,
    Scene,
    Section,
    Verdict,
    unreadable,
)

from . import bot, directives, judging, showing
from .board import Board
from .network import network_of
from .objections import team_problems
from .position import Position, other
from .reading import Move, read_move, read_mover, read_player, read_station

_WIN = "the win"


class Trainblock(Referee[Position]):
    def __init__(self, rules: Ruleset, most_connections: int | None = None) -> None:
        super().__init__(rules)
        self.most_connections = most_connections

    def _board(self, state: Position) -> Board:
        return Board.of(state, self.most_connections)

    def _barred(self, state: Position, envelope: Envelope) -> bool:
        """Whether a side has resigned, or `@by` has named someone who may not make the next move."""
        if state.resigned:
            return True
        return any(team_problems(self.rules, state, Move(state.turn, state.known_as(envelope.by or ""), "")))

    def start(self) -> Position:
        return Position()

    def set_up(self, players: Sequence[str]) -> list[str]:
        return super().set_up(players) if players else []

    def made_up(self, players: Sequence[str]) -> list[str]:
        return list(players)

    def player_named(self, state: Position, text: str) -> str:
        return read_player(state, text)

    def proxies(self, state: Position, player: str) -> Sequence[str]:
        return [name for name, side in state.teams.items() if side == player]

    def direct(self, state: Position, directive: Directive, envelope: Envelope) -> Position:
        if directive.name == "resign" and self._board(state).is_lost():
            raise self.rules.illegal("TB10", f"The game is over, and {state.called(other(state.turn))} has won.")
        return directives.direct(self.rules, state, directive)

    def check_form(self, state: Position, text: str) -> Verdict:
        move = read_move(state, text)
        return Verdict(Outcome.WELL_FORMED, move.side, str(move), notes=move.notes)

    def judge(self, state: Position, text: str, envelope: Envelope) -> tuple[Position, Verdict]:
        move = read_move(state, text, envelope.by)
        directives.check_not_resigned(self.rules, state)
        return judging.judge(self.rules, state, self._board(state), move, envelope.allowed)

    def skip(self, state: Position, text: str, envelope: Envelope) -> Position:
        with suppress(Refusal):
            side, _ = read_mover(state, re.split("[(:]", text)[0])
            if side == state.turn and not state.resigned and not self._board(state).is_lost():
                return evolve(state, turn=other(side))
        return state

    def moves(self, state: Position, after: str, envelope: Envelope) -> Iterable[Option]:
        _refuse_actions(after)
        if self._barred(state, envelope):
            return []
        board, side = self._board(state), state.turn
        return [Option(f"{side}: {name}", side, name) for name in board.network.named(board.moves())]

    def every_move(self, state: Position, envelope: Envelope) -> Iterable[Option]:
        board = self._board(state)
        wins = {board.network.names[station] for station in board.wins()}
        return [evolve(o, gain=_WIN) if o.destination in wins else o for o in self.moves(state, "", envelope)]

    def winning_play(self, state: Position, player: str | None, envelope: Envelope) -> Option | None:
        moves = self.every_move(state, envelope) if player in (None, state.turn) else ()
        return next((move for move in moves if move.gain == _WIN), None)

    def way_to(self, state: Position, destination: str, after: str, envelope: Envelope) -> Option:
        _refuse_actions(after)
        station = read_station(state, destination)
        play = f"{state.turn}: {station}"
        following, verdict = self.judge(state, play, evolve(envelope, allowed=False))
        return Option(play, state.turn, station, route=verdict.route, gain=_WIN * self._board(following).is_lost())

    def best_play(self, state: Position, player: str, envelope: Envelope, chance: Random) -> str | None:
        board = self._board(state)
        if player != state.turn or board.is_lost() or self._barred(state, envelope):
            return None
        station, reason = bot.choose(board, state.called(other(player)), chance)
        return f"{player}: {board.network.names[station]}\n    {{ Note: {reason} }}"

    def sections(self, state: Position) -> Iterable[Section]:
        return showing.sections(state, self._board(state))

    def annotate(self, verdict: Verdict) -> Iterable[str]:
        return [*verdict.remarks, *(f"{{ Note: {note} }}" for note in verdict.notes)]

    def position(self, state: Position) -> Iterable[str]:
        return directives.written(state)

    def describe(self, state: Position) -> dict[str, Any]:
        return showing.describe(state, self._board(state))

    def scene(self, state: Position, last: Verdict | None) -> Scene:
        return showing.scene(state, network_of(state.modes), last)


def _refuse_actions(after: str) -> None:
    if after.strip():
        raise unreadable("Trainblock has no Actions, so nothing comes before a move.")
