"""The way in to this room. What a Player could do: Moves, Actions, the cheapest way somewhere, and advice for bots."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from attrs import evolve

from nomic.advice.citations import explained
from nomic.advice.next_steps import actions_after, every_action_after, moves_from, played
from nomic.advice.no_way import why_no_way
from nomic.advice.open_actions import OpenActions, every_move_after, seems_open
from nomic.advice.play_cost import lost_and_gained, play_cost, token_changes
from nomic.advice.search import POSITIONS, WayFinder
from nomic.advice.trials import Budget
from nomic.advice.turn_end import TurnEnd
from nomic.advice.wins import winning_turn
from nomic.engine import hookspecs
from nomic.engine.faults import BrokenPlugin
from nomic.engine.terrain import Barrier, Blocked
from nomic.engine.turn import Turn, terrain_for
from nomic.model.advice import Prospect
from nomic.model.frozen_map import FrozenMap
from nomic.model.listing import ListedAction
from nomic.model.play import Play, Spot
from nomic.model.state import State
from nomic.model.tokens import Tokens
from nomic.model.verdict import Envelope, Option, Refusal, unreadable
from nomic.notation.plays import is_signed, signed, write_parts
from nomic.reading.reader import Reader


class Options:
    def __init__(self, reader: Reader, state: State, envelope: Envelope) -> None:
        self.reader, self.state, self.envelope = reader, state, envelope
        self.vocabulary = reader.language.actions(state.rules)

    def _authors(self, players: Iterable[str]) -> list[str]:
        table = self.reader.table(self.state)
        return [piece.name if piece.owner else player for player in players for piece in table.pieces_of(player)]

    def _continued(
        self, after: str, longer: Callable[[Turn, Play], Iterable[Turn]], insist: bool = False
    ) -> Iterator[Turn]:
        """Go on from `after` for each Piece that may move, or the one that it names. If none may, say why."""
        movers = [self.state.to_play] if self.state.to_play else self.state.players
        drafts = [after] if is_signed(after) else [f"{name} : {after}" for name in self._authors(movers)]
        refusals = []
        for text in drafts:
            blank = self.reader.turn(self.state, self.envelope)
            try:
                yield from longer(blank, self.reader.play(blank, text, draft=True))
            except BrokenPlugin:
                raise
            except Refusal as refusal:
                refusals.append(explained(refusal, blank))
        if (insist or after.strip()) and refusals and len(refusals) == len(drafts):
            raise refusals[0]

    def _option(self, turn: Turn) -> Option:
        spent, gained = lost_and_gained(token_changes(turn))
        station, line = turn.route.end[:2] if turn.route else (None, None)
        parts = write_parts(turn.play, self.vocabulary, turn.spell)
        route = turn.route.stations if turn.route else ()
        (cost, costs), (gain, gains) = _amount(spent), _amount(gained)
        text, lv = signed(turn.play, parts), turn.player.lv
        return Option(text, turn.mover, station, line, route, cost, gain, tuple(parts), turn.play, lv, costs, gains)

    def _listed(self, after: str, longer: Callable[[Turn, Play], Iterable[Turn]]) -> Iterable[Option]:
        """A Play that has its Move is given whatever the end of the Turn needs, or else left out."""
        return map(self._option, self._continued(after, lambda blank, draft: TurnEnd(blank).each(longer(blank, draft))))

    def moves(self, after: str) -> Iterable[Option]:
        return self._listed(after, lambda blank, draft: moves_from(blank, played(blank, _unmoved(draft))))

    def actions(self, after: str, ids: Sequence[str]) -> Iterable[Option]:
        return self._listed(after, lambda blank, draft: actions_after(blank, draft, ids))

    def every_move(self, after: str = "") -> Iterable[Option]:
        """Each Station and Line that a Piece can reach by changing LV or Line, by the cheapest Play."""
        longer = self._continued(after, lambda blank, draft: every_move_after(blank, _unmoved(draft)))
        return map(self._option, longer)

    def every_action(self, after: str, ids: Sequence[str]) -> Iterable[Option]:
        return self._listed(after, lambda blank, draft: every_action_after(blank, draft, ids))

    def open_after(self, play: str, ids: Iterable[str]) -> list[str]:
        """Those of these Actions that could follow a whole, legal Play."""
        blank = self.reader.turn(self.state, self.envelope)
        draft = self.reader.play(blank, play)
        moved = played(blank, draft)
        likely = [id for id in ids if seems_open(moved, id)]
        return [id for id in likely if any(actions_after(blank, draft, [id]))]

    def listed_actions(self, after: str, unfilled: Sequence[ListedAction], closed: bool) -> Iterator[ListedAction]:
        """Each Action as it stands for the first Piece to which it is open."""
        drafts: list[OpenActions] = []

        def note(blank: Turn, draft: Play) -> Iterable[Turn]:
            drafts.append(OpenActions(blank, draft))
            return ()

        list(self._continued(after, note))
        if not drafts:
            return
        for each in unfilled:
            if found := next(filter(None, (draft.opening(each.id) for draft in drafts)), None):
                yield evolve(
                    each,
                    cost=found.example.paid.codes() if found.example.paid else "",
                    play=self._option(found.whole),
                    fillings=tuple(map(self._option, found.fillings)),
                    needs_move=found.needs_move,
                )
            elif closed:
                yield evolve(each, lacks=evolve(drafts[0].lack(each.id).problems[0], span=None))

    def _spot(self, destination: str) -> Spot:
        spot: Spot = self.reader.language.read(self.reader.table(self.state), "spot", destination)
        return spot

    def _way(self, turn: Turn) -> Option:
        """Its destination is where the Piece ends, which an Action after the Move may decide."""
        option = self._option(turn)
        return evolve(option, destination=turn.place.station, line=turn.place.line) if turn.place else option

    def way_to(self, destination: str, after: str) -> Option:
        """The cheapest Play found to a Station. With none, the refusal is that of the nearest miss."""
        goal = self._spot(destination)

        def longer(blank: Turn, draft: Play) -> Iterator[Turn]:
            finder = WayFinder(blank, _unmoved(draft), goal, Budget(POSITIONS))
            if not (best := finder.cheapest()):
                raise why_no_way(finder)
            yield best

        return self._way(min(self._continued(after, longer, insist=True), key=play_cost))

    def plan_to(self, destination: str, after: str) -> list[Option] | None:
        from nomic.advice.plans import Planner

        goal = self._spot(destination)
        starts = list(self._continued(after, lambda blank, draft: [played(blank, _unmoved(draft))]))
        plan = Planner(self.reader, self.envelope, goal).plan(self.state, [turn.play for turn in starts])
        return [self._way(turn) for turn in plan] if plan else None

    def winning_play(self, player: str | None) -> Option | None:
        movers = [player] if player else [self.state.to_play] if self.state.to_play else self.state.players
        for author in self._authors(movers):
            blank = self.reader.turn(self.state, self.envelope)
            try:
                draft = self.reader.play(blank, f"{author} :", draft=True)
                if turn := winning_turn(blank, draft, blank.board.goal) or self._win_by_rule(blank, draft):
                    return self._way(turn)
            except BrokenPlugin:
                raise
            except Refusal:
                continue
        return None

    def _win_by_rule(self, blank: Turn, draft: Play) -> Turn | None:
        if not blank.rules._written:
            return None
        from nomic.advice.rule_wins import RuleWins
        from nomic.rule_language.actions import can_win

        if not blank.rules.derived(can_win) or (stations := self._wins_at(blank, draft)) == set():
            return None
        return RuleWins(blank, draft, blank.board.goal).first(stations)

    def _wins_at(self, blank: Turn, draft: Play) -> set[str] | None:
        """Where the Variants say that their rules could give a win. They cannot know, once the rules have changed."""
        if blank.rules._written != self.reader.start.rules._written:
            return None
        advice = blank.hooks.each(hookspecs.advise, played(blank, draft))
        said = [each.wins_at for each in advice if each.wins_at is not None]
        return set[str]().union(*said) if said else None

    def prospects(self, player: str) -> Iterator[Prospect]:
        for author in self._authors([player]):
            blank = self.reader.turn(self.state, self.envelope)
            with suppress(Refusal):
                turn = played(blank, self.reader.play(blank, f"{author} :", draft=True))
                advice = turn.hooks.each(hookspecs.advise, turn)
                aim = max((each for each in reversed(advice) if each.goals is not None), key=lambda each: each.urgent)
                terrain = terrain_for(turn)
                yield Prospect(
                    author,
                    turn.heading if turn.player.started else None,
                    turn.player.lv,
                    tuple(goal for goal in aim.goals or () if not any(goal in each.avoid for each in advice)),
                    aim.why,
                    frozenset(feature.station for feature in terrain if isinstance(feature, Blocked)),
                    frozenset(step for feature in terrain if isinstance(feature, Barrier) for step in feature.steps),
                    turn.spell,
                    tuple(turn.hooks.gather(hookspecs.allies, turn, player)),
                    terrain,
                    tuple(action for each in advice for action in each.actions),
                )


@lru_cache(maxsize=256)
def _amount(tokens: Tokens) -> tuple[str, FrozenMap[str, int]]:
    """Most of one listing's Plays share a few."""
    return tokens.codes() if tokens else "", FrozenMap(tokens.held())


def _unmoved(draft: Play) -> Play:
    if draft.move:
        raise unreadable("Only Pre-Move Actions can come before the Move.", span=draft.move.span)
    return draft
