"""Mornington Crescent's Referee: the engine and a set of plugins, behind the same seam as any other game."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

from attrs import evolve

from nomic.advice.citations import explained, house_rules_remark
from nomic.assembly.showing import SETTING
from nomic.crescent.changes import amend_figure, apply_change
from nomic.crescent.decrees import MendedChange, decree, house_rules, with_variants_rules
from nomic.crescent.scene import network, rebounds_on, trails_of
from nomic.crescent.unlisted_players import unlisted_players
from nomic.directives import kind_of
from nomic.engine import hookspecs, phases
from nomic.engine.cities import for_city, only_in_london
from nomic.engine.faults import BrokenPlugin, broken
from nomic.engine.form import check_form
from nomic.engine.hooks import Hooks
from nomic.engine.maps import load_map
from nomic.engine.referee import Directive, Referee, Standing
from nomic.engine.rulesets import combine
from nomic.engine.table import Table
from nomic.engine.turn import Turn
from nomic.engine.variant import Plugin
from nomic.model.advice import Prospect
from nomic.model.board import Map, Place
from nomic.model.buzz import Buzz
from nomic.model.city import City
from nomic.model.clock import GameTime
from nomic.model.dated import time_of
from nomic.model.listing import ListedAction
from nomic.model.rules import Heading, Ruleset
from nomic.model.scene import Scene
from nomic.model.section import Section
from nomic.model.state import State
from nomic.model.verdict import Envelope, Option, Outcome, Problem, Refusal, Verdict, unreadable
from nomic.notation.matching import fits
from nomic.notation.plays import read_play, write_play
from nomic.reading.language import Language
from nomic.reading.reader import Reader
from nomic.vanilla.timeouts import keep_time

if TYPE_CHECKING:
    from nomic.advice.adviser import Options
    from nomic.assembly.meeting import Meeting

Others = Callable[[], Iterator[tuple[Plugin, Referee[Any]]]]


def _check_wordings(turn: Turn) -> None:
    """A later edition's wording is read in any game, but under `@allow` a Play must stand as it always did."""
    for action in turn.play.actions:
        wordings = turn.vocabulary.wordings.get(action.id)
        clause = wordings[action.wording].clause if wordings and action.wording is not None else None
        if clause and not turn.applies(clause):
            raise unreadable(f"Edition {turn.rules.edition} does not have that wording.", span=action.span)


class Crescent(Referee[State]):
    """`others` gives the Variants that are not in play, to say whose an unreadable Play is.

    `runners` are plugins with no ruleset of their own, which run the rules that a game has enacted. With no
    `city` the Map is London's.
    """

    def __init__(
        self,
        plugins: Sequence[Plugin],
        edition: int,
        others: Others,
        runners: Sequence[Plugin] = (),
        city: City | None = None,
    ) -> None:
        texts = [plugin.text for plugin in plugins]
        super().__init__(combine(for_city(texts, city) if city else texts, edition))
        self.plugins, self.others, self.hooks = plugins, others, Hooks([*plugins, *runners])
        self.language = Language([*plugins, *runners], self.hooks, self.rules)

        def not_in_play() -> Iterator[tuple[Heading, Reader]]:
            return ((plugin.text.heading, other.reader) for plugin, other in others() if isinstance(other, Crescent))

        start = State(self.rules, self._board(city), GameTime.parse(self.rules.value("start.time", str)))
        self.reader = Reader(self.language, self.hooks, start, not_in_play)
        if any(plugin.text.enactments for plugin in plugins):
            start = with_variants_rules(self.reader.table(start), self.language, plugins)
            self.rules, self.reader = start.rules, Reader(self.language, self.hooks, start, not_in_play)
        self.table, self.turn = self.reader.table, self.reader.turn

    def _board(self, city: City | None) -> Map:
        """The Map with every plugin's changes. A link to no Station is the fault of whoever asked for it."""
        changes = self.hooks.each(hookspecs.map_change, self.rules)
        try:
            return load_map(*changes, city=city)
        except (KeyError, TypeError, ValueError) as error:
            changers = [p for p in self.plugins if Hooks([p]).each(hookspecs.map_change, self.rules)]
            if city:
                raise only_in_london(changers[0].text.heading.name, "changes the Map", city) from error
            what = ValueError(f"it links {error}, which is not on the Map") if isinstance(error, KeyError) else error
            culprit = next((plugin for plugin in changers if not plugin.is_bundled), changers[0])
            raise broken(culprit.id, what, culprit.place_of("map_change")) from error

    # The record

    def start(self) -> State:
        return self.reader.start

    def set_up(self, players: Sequence[str]) -> list[str]:
        return super().set_up(self.hooks.first(hookspecs.seating, players) or players)

    def made_up(self, players: Sequence[str]) -> list[str]:
        players = super().made_up(players)
        return list(self.hooks.first(hookspecs.make_up_players, players) or players)

    def opening(self, plays: Iterator[str], directives: Sequence[Directive]) -> list[str] | None:
        return unlisted_players(plays, directives, self.language, self.turn(self.start(), Envelope()))

    def direct(self, state: State, directive: Directive, envelope: Envelope) -> State:
        return self.judge_directive(state, directive, envelope)[0]

    def judge_directive(self, state: State, directive: Directive, envelope: Envelope) -> tuple[State, Verdict]:
        try:
            return self._judge_directive(state, directive, envelope)
        except MendedChange as refusal:
            raise refusal.with_remedy(f"@{directive.words}") from None

    def _judge_directive(self, state: State, directive: Directive, envelope: Envelope) -> tuple[State, Verdict]:
        table = self.table(state, envelope)
        room = kind_of(directive.name).room
        if room in ("rules", "assembly") and fits(self.language.directives, directive.words):
            # A plugin's own directive of the same name comes first.
            room = "game"
        if room == "rules":
            start = directive.words.lower().index(directive.name) + len(directive.name)
            decree(table, self.language, directive.name, directive.words[start:], start + 1)
        elif room == "assembly" or SETTING.match(directive.words):
            from nomic.crescent.section_zero import after_business

            table = after_business(self.meeting_on(table), directive)
        else:
            order = self.reader.directive(table, directive.words)
            self.language.directive_code[order.id](table, **order.slots)
        for name in table.players.keys() - state.players.keys():
            self.language.check_name(name)
        self.hooks.run(hookspecs.settle, table)
        keep_time(table, state.to_play, *time_of(envelope))
        return table.freeze(), Verdict(events=table.events, remarks=table.remarks)

    def amend(self, state: State, key: str, value: str) -> State:
        table = self.table(state)
        amend_figure(table, self.language, key, value)
        self.hooks.run(hookspecs.settle, table)
        return table.freeze()

    def player_named(self, state: State, text: str) -> str:
        return str(self.language.read(self.table(state), "player", text)) if state.players else text

    def proxies(self, state: State, player: str) -> Sequence[str]:
        if not self.hooks.first(hookspecs.is_played_for, self.table(state), player):
            return ()
        return [name for name in state.players if name != player]

    # Judging

    def check_form(self, state: State, text: str) -> Verdict:
        turn = self.turn(state, Envelope())
        self.reader.play(turn, text)
        try:
            check_form(turn)
            for action in turn.play.actions[len(turn.judged) :][:1]:
                turn.span = action.span
                turn.action_code[action.id].perform(turn, **action.slots)
        except Refusal as refusal:
            raise explained(refusal, turn) from None
        return self._verdict(turn, Outcome.WELL_FORMED)

    def judge(self, state: State, text: str, envelope: Envelope) -> tuple[State, Verdict]:
        if not state.players:
            raise unreadable("This game has no Players.", "@players comes first.")
        turn = self.turn(state, envelope)
        try:
            move = self.reader.play(turn, text).move
            assert move
            if envelope.allowed:
                _check_wordings(turn)
            phases.before_move(turn)
            turn = phases.from_move(turn, move)
            phases.end_turn(turn)
        except Refusal as refusal:
            stopped = state.winners or Buzz in state.slices
            if envelope.allowed and not stopped and not isinstance(refusal, BrokenPlugin):
                return self._let_stand(state, text, envelope, refusal.problems[0])
            raise explained(refusal, turn) from None
        return turn.freeze(), self._verdict(turn, Outcome.LEGAL)

    def remedy(self, state: State, text: str, envelope: Envelope) -> str | None:
        from nomic.advice.remedy import remedy

        curt = evolve(envelope, explain=False)
        return remedy(self.reader, state, text, curt, lambda play: self.judge(state, play, curt))

    def _verdict(self, turn: Turn, outcome: Outcome) -> Verdict:
        reading = write_play(turn.play, turn.vocabulary, notes=False)
        route = turn.route.stations if turn.route else ()
        remarks = turn.remarks + house_rules_remark(turn)
        notes, shifts = turn.play.notes, turn._shifts
        said = turn.mover, reading, route, turn.minutes, notes, turn.events, remarks
        rebounds = rebounds_on(turn.board, turn.route) if turn.route else ()
        return Verdict(outcome, *said, shifts=shifts, die_wanted=turn.die_wanted, rebounds=rebounds)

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
            was = table.pieces[piece].place
            lines = [to.line] if to.line else state.board.usual_lines(to.station)
            table.place_piece(piece, Place(to.station, was.line if was and was.line in lines else lines[0]))
            table.update(player, started=True)
        minutes = table.figure("move.minutes", int)
        phases.pass_turn(table, player, before, minutes)
        broke = f"rule {problem.rule}" if problem.rule else "being unreadable"
        remark = f"The Referee let this stand, despite {broke}: {problem.message}"
        reading = write_play(play, vocabulary, notes=False)
        route = (to.station,) if to else ()
        return table.freeze(), Verdict(
            Outcome.LEGAL, player, reading, route, minutes, play.notes, table.events, (remark,), shifts=table._shifts
        )

    def skip(self, state: State, text: str, envelope: Envelope) -> State:
        table = self.table(state, envelope)
        with suppress(Refusal):
            author = self.language.read(table, "author", text.partition(":")[0])
            if author.player == state.to_play:
                phases.pass_turn(table, author.player, table.fork(), 0)
        return table.freeze()

    def buzzing_window(self, state: State) -> int:
        return state.rules.value("buzzing.plays", int)

    def needs_posting_times(self, state: State) -> bool:
        return any(self.hooks.each(hookspecs.needs_posting_times, state.rules))

    def deadline(self, state: State) -> datetime | None:
        if state.winners or Buzz in state.slices:
            return None
        return min(self.hooks.each(hookspecs.deadline, self.table(state)), default=None)

    def due_proposals(self, state: State, now: datetime) -> list[str]:
        from nomic.assembly.timing import due

        return [] if state.winners else due(self.meeting(state), now)

    def meeting(self, state: State) -> "Meeting":
        return self.meeting_on(self.table(state))

    def meeting_on(self, table: Table) -> "Meeting":
        from nomic.crescent.section_zero import meeting_at

        return meeting_at(table, self.language, self.change)

    def change(self, table: Table, text: str, offset: int) -> None:
        """Make one of a proposal's changes."""
        apply_change(table, self.language, text, offset)

    # Options

    def _options(self, state: State, envelope: Envelope) -> "Options":
        from nomic.advice.adviser import Options

        return Options(self.reader, state, envelope)

    def moves(self, state: State, after: str, envelope: Envelope) -> Iterable[Option]:
        return self._options(state, envelope).moves(after)

    def actions(self, state: State, after: str, ids: Sequence[str], envelope: Envelope) -> Iterable[Option]:
        return self._options(state, envelope).actions(after, ids)

    def every_action(self, state: State, after: str, ids: Sequence[str], envelope: Envelope) -> Iterable[Option]:
        return self._options(state, envelope).every_action(after, ids)

    def listed_actions(self, state: State, after: str, closed: bool, envelope: Envelope) -> Iterable[ListedAction]:
        from nomic.advice.summaries import unfilled

        actions = unfilled(self.plugins, self.table(state), self.language.actions(state.rules))
        return self._options(state, envelope).listed_actions(after, actions, closed)

    def every_move(self, state: State, envelope: Envelope) -> Iterable[Option]:
        return self._options(state, envelope).every_move()

    def every_move_after(self, state: State, after: str, envelope: Envelope) -> Iterable[Option]:
        return self._options(state, envelope).every_move(after)

    def way_to(self, state: State, destination: str, after: str, envelope: Envelope) -> Option:
        return self._options(state, envelope).way_to(destination, after)

    def plan_to(self, state: State, destination: str, after: str, envelope: Envelope) -> list[Option] | None:
        return self._options(state, envelope).plan_to(destination, after)

    def winning_play(self, state: State, player: str | None, envelope: Envelope) -> Option | None:
        return self._options(state, envelope).winning_play(player)

    def prospects(self, state: State, player: str, envelope: Envelope) -> Iterable[Prospect]:
        return self._options(state, envelope).prospects(player)

    # Showing

    def sections(self, state: State) -> Iterable[Section]:
        sections = self.hooks.gather(hookspecs.sections, self.table(state))
        if buzz := state.slices.get(Buzz):
            lines = [buzz.waiting()]
            if buzz.reason:
                lines.append(f'Reason: "{buzz.reason}"')
            sections.insert(1, Section("Buzz", [(line,) for line in lines]))
        amendments = list(state.rules.amendments.items())
        return [*sections, Section("House Rules", amendments, ("Figure", "Now"))]

    def position(self, state: State) -> Iterable[str]:
        table, gather = self.table(state), self.hooks.gather
        return [*self.house_rules(state), *gather(hookspecs.preamble, table), *gather(hookspecs.position, table)]

    def house_rules(self, state: State) -> list[str]:
        """The directives that lead from the rules at the start to those of this state."""
        return list(house_rules(state.rules, self.table(self.start()), self.language))

    def standing(self, state: State) -> Standing:
        return Standing(tuple(state.players), state.to_play, state.winners, is_over=bool(state.winners))

    def describe(self, state: State) -> dict[str, Any]:
        data: dict[str, Any] = {}
        self.hooks.run(hookspecs.describe, self.table(state), data)
        data["map"], data["goal"] = state.board.city.name, state.board.goal
        data.setdefault("buzz", state.get(Buzz)._asdict() if Buzz in state.slices else None)
        return data

    def annotate(self, verdict: Verdict) -> Iterable[str]:
        return self.hooks.gather(hookspecs.annotate, verdict)

    def scene(self, state: State, last: Verdict | None) -> Scene:
        marks = tuple(self.hooks.gather(hookspecs.marks, self.table(state)))
        trails = tuple(trails_of(last, state)) if last else ()
        return network(state.board)._replace(marks=marks, trails=trails, players=tuple(state.players))

    def colours(self, state: State) -> Mapping[str, str]:
        return {f"({code})": line.colour for code, line in state.board.lines.items()}

    def rules_in(self, state: State) -> Ruleset:
        return state.rules

    def status(self, state: State, rule: str) -> str | None:
        return self.hooks.first(hookspecs.rule_status, self.table(state), rule)

    def action_table(self, state: State) -> list[dict[str, Any]]:
        return self.language.action_table(self.table(state))
