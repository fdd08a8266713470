"""Mornington Crescent's Referee: the engine and a set of plugins, behind the same seam as any other game."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from attrs import evolve

from nomic.engine import hookspecs, phases
from nomic.engine.amending import amend
from nomic.engine.form import barred_by, check_form
from nomic.engine.hooks import Hooks
from nomic.engine.maps import load_map
from nomic.engine.payment import discounted
from nomic.engine.referee import Directive, Referee
from nomic.engine.rulesets import combine
from nomic.engine.table import Table
from nomic.engine.turn import Turn
from nomic.engine.variant import BrokenPlugin, Plugin
from nomic.game.drawing import network
from nomic.game.explaining import explained, house_rules_remark
from nomic.game.language import Language
from nomic.model import limits
from nomic.model.advice import Prospect
from nomic.model.board import Place
from nomic.model.clock import GameTime
from nomic.model.names import fold_space, name_key, plain_marks
from nomic.model.play import Play
from nomic.model.rules import Ruleset
from nomic.model.scene import Scene, Trail
from nomic.model.section import Section
from nomic.model.state import State
from nomic.model.verdict import Envelope, Option, Outcome, Problem, Refusal, Span, Verdict, unreadable
from nomic.notation.actions import read_action
from nomic.notation.matching import fits
from nomic.notation.plays import read_play, write_play

if TYPE_CHECKING:
    from nomic.game.offers import Offers

Others = Callable[[], Iterator[tuple[Plugin, Referee[Any]]]]


class Crescent(Referee[State]):
    """`others` gives the Variants that are not in play, to say whose an unreadable Play is."""

    def __init__(self, plugins: Sequence[Plugin], others: Others) -> None:
        super().__init__(combine([plugin.text for plugin in plugins]))
        self.hooks = Hooks(plugins)
        self.language = Language(plugins, self.hooks, self.rules)
        self._others = others

    def table(self, state: State, envelope: Envelope | None = None) -> Table:
        return Table(state, self.hooks, envelope or Envelope())

    def turn(self, state: State, envelope: Envelope) -> Turn:
        turn = Turn(state, self.hooks, envelope)
        turn.units, turn.explains = self.language.units, envelope.explain
        return turn

    def read(self, turn: Turn, text: str, draft: bool = False) -> Play:
        vocabulary = self.language.actions(turn.rules)
        try:
            turn.play = read_play(text, vocabulary, turn, draft=draft)
        except Refusal as refusal:
            if refusal.outcome is not Outcome.UNREADABLE or isinstance(refusal, BrokenPlugin):
                raise
            raise self._whose(refusal, text, turn) from None
        turn.mover, turn.piece, _ = turn.play.author
        return turn.play

    def _whose(self, refusal: Refusal, text: str, turn: Turn) -> Refusal:
        """Name the Variant that would read a Play. An Action of one that is not in play is illegal."""
        known = self.language.actions(turn.rules).wordings
        at = refusal.problems[0].span or Span(0, 0)
        if at.start <= text.find(":") and not turn.players:
            return refusal
        for plugin, other in self._others():
            with suppress(Refusal):
                if not isinstance(other, Crescent):
                    continue
                play = read_play(text, other.language.actions(other.rules), other.turn(other.start(), Envelope()))
                name, how = plugin.text.heading.name, f"@variants {plugin.id} puts it in play."
                for part in [part for action in play.actions for part in (action, *action.choices)]:
                    if part.id not in known and part.id != "lost":
                        message = f"This belongs to {name}, which is not in play."
                        return self.rules.illegal("1.7.1", message, how, part.span)
                # Only a Variant that reads what the others cannot is worth naming.
                with suppress(Refusal):
                    read_play(text, self.language.actions(turn.rules), self.turn(self.start(), Envelope()))
                    return refusal
                first, *rest = refusal.problems
                hint = f"{first.hint} {name} ({plugin.id}) would read it, but is not in play.".strip()
                return Refusal(refusal.outcome, evolve(first, hint=hint), *rest)
        return refusal

    # The record

    def start(self) -> State:
        board = load_map(*self.hooks.each(hookspecs.map_change, self.rules))
        return State(self.rules, board, GameTime.parse(self.rules["start.time"]))

    def set_up(self, players: Sequence[str]) -> list[str]:
        return super().set_up(self.hooks.first(hookspecs.seating, players) or players)

    def made_up(self, players: Sequence[str]) -> list[str]:
        players = super().made_up(players)
        return list(self.hooks.first(hookspecs.make_up_players, players) or players)

    def opening(self, plays: Iterator[str], directives: Sequence[Directive]) -> list[str] | None:
        """Without `@players`, the order is that of first appearance."""
        if any(d.name == "players" or d.words.lower().split()[:2] == ["set", "players"] for d in directives):
            return []
        texts, settings = list(plays), [d for d in directives if d.name == "set"]
        if not settings and not (texts and re.search(r"\[\s*home\s*:", texts[0], re.IGNORECASE)):
            if texts:
                return None
            raise unreadable(
                "This record has no Players and no Plays.", "Start it with a line like: @players Rushton, Garden"
            )
        named = [text.partition(":")[0] for text in texts] + [
            filling
            for directive in settings
            if len(directive.text) < 1000
            for fit in fits(self.language.directives, directive.words)[:1]
            for gap, _, filling in fit.fillings
            if gap.slot in ("player", "piece")
        ]
        anyone = self.turn(self.start(), Envelope())
        players: dict[str, str] = {}
        # Far more names than there could be Players are enough to have the record refused.
        for name in list(dict.fromkeys(named))[: 20 * limits.PLAYERS]:
            with suppress(Refusal):
                player = self.language.slots["author"].read(anyone, fold_space(plain_marks(name))).player
                players.setdefault(name_key(player), player)
        for late in ("Drone", *(d.value.partition("(")[0] for d in directives if d.name == "join")):
            players.pop(name_key(late), None)
        return [f"@players {', '.join(players.values()) or ','}"]

    def direct(self, state: State, directive: Directive, envelope: Envelope) -> State:
        table, words = self.table(state, envelope), directive.words
        try:
            order = read_action(words, Span(0, len(words) + 1), self.language.directives, table, "@{}")
        except Refusal as refusal:
            raise self._whose_directive(refusal, words) from None
        self.language.directive_code[order.id](table, **order.slots)
        for name in table.players.keys() - state.players.keys():
            self.language.check_name(name)
        self.hooks.run(hookspecs.settle, table)
        return table.freeze()

    def _whose_directive(self, refusal: Refusal, words: str) -> Refusal:
        for plugin, other in () if fits(self.language.directives, words) else self._others():
            if isinstance(other, Crescent) and fits(other.language.directives, words):
                message = f"This directive belongs to {plugin.text.heading.name}, which is not in play."
                return unreadable(message, f"@variants {plugin.id} puts it in play.")
        return refusal

    def amend(self, state: State, key: str, value: str) -> State:
        table = self.table(state)

        def read_kind(kind: str, text: str) -> Any:
            value = self.language.slots[kind].read(table, text)
            return value if isinstance(value, tuple) else str(value)

        table.rules = amend(state.rules, key, value, read_kind)
        self.language.actions(table.rules)
        if not state.players and key.strip().lower() == "start.time":
            table.time = GameTime.parse(table.rules["start.time"])
        table.time = table.time.later(0, table.rules["clock.dawn"])
        self.hooks.run(hookspecs.settle, table)
        return table.freeze()

    def player_named(self, state: State, text: str) -> str:
        return str(self.language.slots["player"].read(self.table(state), text)) if state.players else text

    # Judging

    def check_form(self, state: State, text: str) -> Verdict:
        turn = self.turn(state, Envelope())
        self.read(turn, text)
        try:
            check_form(turn)
            for action in turn.play.actions[len(turn.judged) :][:1]:
                turn.span = action.span
                turn.units[action.id].perform(turn, **action.slots)
        except Refusal as refusal:
            raise explained(refusal, turn) from None
        return self._verdict(turn, Outcome.WELL_FORMED)

    def judge(self, state: State, text: str, envelope: Envelope) -> tuple[State, Verdict]:
        if not state.players:
            raise unreadable("This game has no Players.", "@players comes first.")
        turn = self.turn(state, envelope)
        try:
            move = self.read(turn, text).move
            assert move
            phases.before_move(turn)
            turn = phases.from_move(turn, move)
            phases.end_turn(turn)
        except Refusal as refusal:
            if envelope.allowed and not state.winners and not isinstance(refusal, BrokenPlugin):
                return self._let_stand(state, text, envelope, refusal.problems[0])
            raise explained(refusal, turn) from None
        return turn.freeze(), self._verdict(turn, Outcome.LEGAL)

    def _verdict(self, turn: Turn, outcome: Outcome) -> Verdict:
        reading = write_play(turn.play, self.language.actions(turn.rules), notes=False)
        route = turn.route.stations if turn.route else ()
        remarks = turn.remarks + house_rules_remark(turn)
        return Verdict(outcome, turn.mover, reading, route, turn.minutes, turn.play.notes, turn.events, remarks)

    def _let_stand(self, state: State, text: str, envelope: Envelope, problem: Problem) -> tuple[State, Verdict]:
        """`@allow`: the Piece goes where the Play says, the Turn passes, and nothing else changes."""
        table, vocabulary = self.table(state, envelope), self.language.actions(state.rules)
        before = table.fork()
        try:
            play = read_play(text, vocabulary, self.turn(state, envelope), actions=False)
        except Refusal:
            play = read_play(text, vocabulary, table, actions=False)
        (player, piece, _), to = play.author, play.move and play.move.to
        if to:
            if not piece:
                raise unreadable(f"{player} has several Pieces, and must name the one that Moves.", span=play.span)
            was, lines = (
                table.pieces[piece].place,
                state.board.open_lines(to.station) or state.board.lines_at(to.station),
            )
            table.place_piece(
                piece, Place(to.station, to.line or (was.line if was and was.line in lines else lines[0]))
            )
            table.update(player, started=True)
        minutes = table.figure("move.minutes")
        phases.pass_turn(table, player, before, minutes)
        broke = f"rule {problem.rule}" if problem.rule else "being unreadable"
        remark = f"The Referee let this stand, despite {broke}: {problem.message}"
        reading = write_play(play, vocabulary, notes=False)
        route = (to.station,) if to else ()
        return table.freeze(), Verdict(
            Outcome.LEGAL, player, reading, route, minutes, play.notes, table.events, (remark,)
        )

    def skip(self, state: State, text: str, envelope: Envelope) -> State:
        table = self.table(state, envelope)
        with suppress(Refusal):
            author = self.language.slots["author"].read(table, fold_space(plain_marks(text.partition(":")[0])))
            if author.player == state.to_play:
                phases.pass_turn(table, author.player, table.fork(), 0)
        return table.freeze()

    def buzzing_window(self, state: State) -> int:
        return int(state.rules["buzzing.plays"])

    def needs_posting_times(self) -> bool:
        return any(self.hooks.each(hookspecs.needs_posting_times, self.rules))

    # Options

    def _offers(self, state: State, envelope: Envelope) -> "Offers":
        from nomic.game.offers import Offers

        return Offers(self, state, envelope)

    def moves(self, state: State, after: str, envelope: Envelope) -> Iterable[Option]:
        return self._offers(state, envelope).moves(after)

    def actions(self, state: State, after: str, ids: Sequence[str], envelope: Envelope) -> Iterable[Option]:
        return self._offers(state, envelope).actions(after, ids)

    def every_move(self, state: State, envelope: Envelope) -> Iterable[Option]:
        return self._offers(state, envelope).every_move()

    def way_to(self, state: State, destination: str, after: str, envelope: Envelope) -> Option:
        return self._offers(state, envelope).way_to(destination, after)

    def prospects(self, state: State, player: str, envelope: Envelope) -> Iterable[Prospect]:
        return self._offers(state, envelope).prospects(player)

    # Showing

    def sections(self, state: State) -> Iterable[Section]:
        sections = self.hooks.gather(hookspecs.sections, self.table(state))
        amendments = list(state.rules.amendments.items())
        return [*sections, Section("House Rules", amendments, ("Figure", "Now"))]

    def position(self, state: State) -> Iterable[str]:
        amendments = [f"@amend {key} = {value}" for key, value in state.rules.amendments.items()]
        table = self.table(state)
        return amendments + self.hooks.gather(hookspecs.preamble, table) + self.hooks.gather(hookspecs.position, table)

    def describe(self, state: State) -> dict[str, Any]:
        data: dict[str, Any] = {}
        self.hooks.run(hookspecs.describe, self.table(state), data)
        return data

    def annotate(self, verdict: Verdict) -> Iterable[str]:
        return self.hooks.gather(hookspecs.annotate, verdict)

    def scene(self, state: State, last: Verdict | None) -> Scene:
        marks = tuple(self.hooks.gather(hookspecs.marks, self.table(state)))
        trails = (Trail(last.route, "The last route", last.player),) if last and len(last.route) > 1 else ()
        return network(state.board)._replace(marks=marks, trails=trails, players=tuple(state.players))

    def colours(self, state: State) -> Mapping[str, str]:
        return {f"({code})": line.colour for code, line in state.board.lines.items()}

    def rules_in(self, state: State) -> Ruleset:
        return state.rules

    def status(self, state: State, rule: str) -> str | None:
        return self.hooks.first(hookspecs.rule_status, self.table(state), rule)

    def action_table(self, state: State) -> list[dict[str, Any]]:
        rules, vocabulary, rows = state.rules, self.language.actions(state.rules), []
        table = self.table(state)
        for id, row in rules.actions.items():
            if row.lost or barred_by(table, row):
                continue
            amended = f"{id}.cost" in rules.amendments
            cost = discounted(row.cost, [] if amended else self.hooks.each(hookspecs.discount, rules, row, row.cost))
            rows.append(
                {
                    "id": id,
                    "phrase": f"[{vocabulary.usage(vocabulary.wordings[id][0])}]",
                    "choices": [vocabulary.usage(choice) for choice in vocabulary.choices if choice.of == id],
                    "phase": row.phase,
                    "rule": rules.clauses[row.rule].number,
                    "minutes": row.minutes,
                    "cost": cost.codes(),
                    "gain": row.gain.codes(),
                    "repeats": row.repeats,
                    "per": row.per,
                    "provenance": {
                        name: rules.column(id, name).provenance for name in ("rule", "minutes", "cost", "gain")
                    },
                }
            )
        return rows
