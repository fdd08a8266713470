"""The Referee of Infrastructure, which does the host's work."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from attrs import evolve

from nomic.plugin import (
    Directive,
    Envelope,
    Option,
    Outcome,
    Problem,
    Referee,
    Refusal,
    Scene,
    Section,
    Span,
    Verdict,
    did_you_mean,
    listed,
    plain_marks,
    quoted,
    read_moment,
    unreadable,
)

from . import events, judging, legal_moves, setting_up, showing
from .bot import best_move
from .building import build
from .excerpt import Excerpt
from .grid import Grid, towards
from .position import position, with_setting
from .reading import Move, is_form_line, read_move, tidied
from .sector import Player, Sector
from .ways import survey

_DIRECTIVES = ("@players", "@columns", "@debris", "@ends", "@resign", "@set")
_RECORDS_OWN = ("@edition", "@game", "@variants", "@posted", "@by", "@allow")


def _argument(directive: Directive) -> Excerpt:
    """What follows a directive's name. In `@columns`, a `#` starts no comment."""
    text = plain_marks(directive.text) if directive.name == "columns" else f"@{directive.words}"
    head = re.match(r"@\s*[\w-]*:?", text)
    return Excerpt(text).part(head.end() if head else 0)


class Host(Referee[Sector]):
    def start(self) -> Sector:
        return Sector(Grid(self.rules.value("grid.columns", tuple), self.rules.value("grid.rows", int)))

    def opening(self, plays: Iterator[str], directives: Sequence[Directive]) -> list[str] | None:
        """Squares are read by the record's columns, so those come first, wherever in the header they stand."""
        layout = [directive for directive in directives if directive.name in ("players", "debris", "columns")]
        if not any(directive.name == "players" for directive in layout) and next(plays, None):
            return None
        columns = next((directive for directive in layout if directive.name == "columns"), None)
        if columns and columns is not layout[0]:
            # Columns that cannot be read are left to be refused on their own line.
            with suppress(Refusal):
                return [f"@columns {' '.join(setting_up.read_columns(_argument(columns)))}"]
        return []

    def made_up(self, players: Sequence[str]) -> list[str]:
        return setting_up.made_up_team(self.rules, self.start().grid, players)

    def direct(self, state: Sector, directive: Directive, envelope: Envelope) -> Sector:
        words, name = _argument(directive), f"@{directive.name}"
        if name not in _DIRECTIVES:
            hint = did_you_mean(name, _DIRECTIVES + _RECORDS_OWN) or f"Its own are {listed(_DIRECTIVES)}."
            raise unreadable(f"Infrastructure has no directive {quoted(name)}.", hint, Span(0, len(name)))
        if name == "@players":
            return setting_up.with_players(self.rules, state, words)
        if not words.text:
            raise unreadable(f"{name} needs something after it.", span=Span(0, len(name)))
        if name == "@columns":
            return setting_up.with_columns(state, words)
        if name == "@debris":
            return setting_up.with_debris(state, words)
        if name == "@resign":
            return self._resigned(state, state.named(words))
        if name == "@set":
            return with_setting(self.rules, state, words)
        try:
            return evolve(state, ends=read_moment(words.text))
        except Refusal as refusal:
            raise refusal.at(words.span) from None

    def _resigned(self, state: Sector, player: Player) -> Sector:
        if player.has_resigned:
            raise self.rules.illegal("IN2/resign", f"{player.name} has resigned already.")
        return state.with_player(evolve(player, has_resigned=True))

    def continues(self, line: str) -> bool:
        return is_form_line(tidied(line))

    def player_named(self, state: Sector, text: str) -> str:
        return state.named(Excerpt(text, len("@by "))).name

    def check_form(self, state: Sector, text: str) -> Verdict:
        move = read_move(self.rules, state, text)
        crooked = judging.line_problem(self.rules, state.grid, move)
        if problems := [*filter(None, [crooked]), *judging.card_problems(self.rules, state.grid, move)]:
            raise Refusal(Outcome.ILLEGAL, *problems)
        wraps = towards(move.start, move.aim) is not move.direction
        remarks = ("This wraps round the edge, which only a player who is hemmed in may do (IN4).",) * wraps
        return Verdict(Outcome.WELL_FORMED, move.player, move.written(state.grid), notes=move.notes, remarks=remarks)

    def _read(self, state: Sector, text: str) -> tuple[Move, Player]:
        move = read_move(self.rules, state, text)
        return move, state.named(Excerpt(move.player))

    def judge(self, state: Sector, text: str, envelope: Envelope) -> tuple[Sector, Verdict]:
        rules, (move, player) = self.rules, self._read(state, text)
        timing = [
            *judging.deadline_problems(rules, state, envelope, move.spans["player"]),
            *judging.turn_problems(rules, state, player, move.spans["player"]),
        ]
        if player.has_resigned:
            raise Refusal(Outcome.ILLEGAL, *timing)
        card = [*judging.card_problems(rules, state.grid, move), *judging.colour_problems(rules, player, move)]
        if obstacle := judging.route_problem(rules, state, player, move):
            problems = [obstacle, self._cannot_allow(obstacle)] if envelope.allowed else [*timing, obstacle, *card]
            raise Refusal(Outcome.ILLEGAL, *problems)
        if (timing or card) and not envelope.allowed:
            raise Refusal(Outcome.ILLEGAL, *timing, *card)
        squares = survey(state, player, move.direction).squares_to(move.aim)
        after = build(rules, state, player, squares)
        pardons = [f"Allowed in spite of {problem.rule}: {problem.message}" for problem in timing + card]
        return after, Verdict(
            player=player.name,
            reading=move.written(state.grid),
            route=tuple(map(state.grid.name, (move.start, *squares))),
            notes=move.notes,
            events=tuple(events.events(rules, state, after, move, squares[-1])),
            remarks=(*pardons, *events.remarks(rules, state, player, move, envelope)),
        )

    def _cannot_allow(self, obstacle: Problem) -> Problem:
        facts = "This move cannot be drawn on the grid, so @allow cannot let it stand."
        return self.rules.problem("IN16/allow", facts, "Correct it, or lay the route with @set route.", obstacle.span)

    def skip(self, state: Sector, text: str, envelope: Envelope) -> Sector:
        try:
            move, player = self._read(state, text)
        except Refusal:
            return state
        late = any(judging.deadline_problems(self.rules, state, envelope, None))
        if late or player.has_resigned or judging.route_problem(self.rules, state, player, move):
            return state
        return build(self.rules, state, player, survey(state, player, move.direction).squares_to(move.aim), legal=False)

    def moves(self, state: Sector, after: str, envelope: Envelope) -> Iterable[Option]:
        return legal_moves.options(self.rules, state, after, envelope)

    def winning_play(self, state: Sector, player: str | None, envelope: Envelope) -> None:
        """The game has no winner."""

    def way_to(self, state: Sector, destination: str, after: str, envelope: Envelope) -> Option:
        return legal_moves.option_to(self.rules, state, destination, after, envelope)

    def best_play(self, state: Sector, player: str, envelope: Envelope, chance: Random) -> str | None:
        mover = next((each for each in judging.movers(self.rules, state) if each.name == player), None)
        if not mover or any(judging.deadline_problems(self.rules, state, envelope, None)):
            return None
        return best_move(self.rules, state, mover, chance)

    def needs_posting_times(self, state: Sector) -> bool:
        return state.ends is not None

    def sections(self, state: Sector) -> Iterable[Section]:
        return showing.sections(self.rules, state)

    def position(self, state: Sector) -> Iterable[str]:
        return position(state)

    def describe(self, state: Sector) -> dict[str, Any]:
        return showing.describe(self.rules, state)

    def scene(self, state: Sector, last: Verdict | None) -> Scene:
        return showing.scene(state)
