"""The Actions that might help a Piece to a Station, each known only by what it is seen to change."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from attrs import evolve

from nomic.advice.fillings import worth_trying
from nomic.advice.next_steps import played
from nomic.advice.steering import change_row
from nomic.advice.trials import enriched, lenient, performed, strict, supposed_at
from nomic.engine import hookspecs
from nomic.engine.faults import BrokenPlugin
from nomic.engine.form import barred_by, check_form
from nomic.engine.moving import special_moves
from nomic.engine.terrain import Blocked, Terrain, Transfer
from nomic.engine.turn import Turn, terrain_for
from nomic.model.board import Place
from nomic.model.frozen_map import FrozenMap
from nomic.model.play import Action, Play, Spot
from nomic.model.rules import ActionRow
from nomic.model.tokens import Tokens
from nomic.model.verdict import Refusal

_MOST_FILLINGS = 40
_NEAREST = 8
_MOST_CLEARING = 6


class Effect(NamedTuple):
    """A Pre-Move Action, and the Turn as it would be afterwards."""

    action: Action
    turn: Turn


def _stations_in(turn: Turn, action: Action) -> list[str]:
    values = [value for part in (action, *action.choices) for value in part.slots.values()]
    names = [value.station if isinstance(value, Spot) else value for value in values]
    return [name for name in names if isinstance(name, str) and name in turn.board.stations]


def _hashable(action: Action) -> bool:
    """The search keeps Actions in sets, so it does without any whose slots hold a plugin's mutable values."""
    try:
        hash(action)
    except TypeError:
        return False
    return True


class Kinds(NamedTuple):
    """Effects that grant a Special Move, change LV, allow a change of Line, clear the way or bring in Tokens."""

    grants: list[Effect]
    speeds: list[Effect]
    turnings: list[Effect]
    clearings: list[Effect]
    funds: list[Effect]
    others: list[Effect]


class ActionEffects:
    """What may follow a legal draft. Each Action is tried once, with a full purse and its prohibitions lifted."""

    def __init__(self, blank: Turn, draft: Play, goal: Spot) -> None:
        self.blank, self.draft, self.goal = blank, draft, goal
        self.real = played(blank, draft)
        self.rich_blank = enriched(blank)
        self.free_blank = lenient(self.rich_blank)
        self.start = played(self.free_blank, draft)
        self.terrain, self._specials = terrain_for(self.start), special_moves(self.start)
        self._leading: dict[str, bool] = {}

    @cached_property
    def rows(self) -> list[ActionRow]:
        return [row for row in self.blank.rules.actions.values() if not row.lost and not barred_by(self.real, row)]

    def of(self, rows: Iterable[ActionRow]) -> list[Effect]:
        actions = [action for row in rows if row.phase != "post" for action in self.fillings(self.start, row.id)]
        return [Effect(action, after) for action in actions if (after := performed(self.start, action))]

    @cached_property
    def all(self) -> list[Effect]:
        return self.of(self.rows)

    @cached_property
    def kinds(self) -> Kinds:
        kinds = Kinds([], [], [], [], [], [])
        for effect in self.all:
            self._kind_of(effect.turn, kinds).append(effect)
        return kinds

    def _kind_of(self, after: Turn, kinds: Kinds) -> list[Effect]:
        start = self.start
        if after.granted != start.granted:
            return kinds.grants
        if after.place and start.place and after.place[:2] != start.place[:2]:
            return kinds.clearings
        if after.player.lv != start.player.lv:
            return kinds.speeds
        if after.changes != start.changes:
            return kinds.turnings
        if after.heading != start.heading or terrain_for(after) != self.terrain:
            return kinds.clearings
        if special_moves(after) != self._specials:
            return kinds.clearings
        return kinds.funds if self.gain(after) else kinds.others

    def gain(self, after: Turn) -> Tokens:
        return after.player.tokens.less(self.start.player.tokens)

    def outlay(self, after: Turn) -> Tokens:
        return self.start.player.tokens.less(after.player.tokens)

    def _suggested(self, turn: Turn, id: str) -> list[Action]:
        """Where the rules suggest no Stations for a slot, the goal is tried in it."""
        found = list(filter(_hashable, worth_trying(turn, id)))
        code = turn.action_code.get(id)
        if not (code and code.options):
            found = list(dict.fromkeys([*self._naming_the_goal(id, found), *found]))
        return found

    def fillings(self, turn: Turn, id: str) -> list[Action]:
        """The ways to fill an Action's slots, or of very many the nearest to the goal."""
        found = self._suggested(turn, id)
        if len(found) > _MOST_FILLINGS and _stations_in(turn, found[0]):
            far = turn.board.distances(self.goal.station)
            found.sort(key=lambda action: min((far[name] for name in _stations_in(turn, action)), default=0))
            return found[:_NEAREST]
        return found[:_MOST_FILLINGS]

    def _naming_the_goal(self, id: str, suggested: list[Action]) -> Iterator[Action]:
        gaps = self.blank.vocabulary.wordings[id][0].gaps
        if named := [gap for gap in gaps if gap.slot in ("station", "spot")]:
            for place in self.places:
                slots = {gap.name: Spot(*place[:2]) if gap.slot == "spot" else place.station for gap in named}
                for action in [Action(id)] if len(named) == len(gaps) else suggested:
                    yield evolve(action, slots=FrozenMap({**action.slots, **slots}))

    @cached_property
    def places(self) -> list[Place]:
        """The goal, on each Line that would do."""
        station, line = self.goal
        return [Place(station, each) for each in ([line] if line else self.blank.board.lines_at(station))]

    def must_lead(self, action: Action) -> bool:
        """Whether the form of a Play needs this Action to come first."""
        if action.id not in self._leading:
            other = Action(change_row(self.blank.rules).id)
            self._leading[action.id] = not self._well_formed(other, action) and self._well_formed(action, other)
        return self._leading[action.id]

    def _well_formed(self, *actions: Action) -> bool:
        turn = self.blank.fork()
        turn.play = Play(self.draft.author, actions)
        try:
            check_form(turn)
        except Refusal:
            return False
        return True

    def draft_with(self, *actions: Action) -> Play:
        ordered = sorted(actions, key=lambda action: not self.must_lead(action)) if len(actions) > 1 else actions
        return evolve(self.draft, before=(*self.draft.before, *ordered))

    # How far

    @cached_property
    def top_speed(self) -> int:
        """No Play has a higher LV."""
        lv, rises = self.start.player.lv, dict[str, int]()
        for action, after in self.kinds.speeds + self.kinds.clearings:
            row = after.row(action)
            rise = (after.player.lv - lv) * min(row.repeats, 3)
            rises[row.group or row.id] = max(rise, rises.get(row.group or row.id, 0))
        return lv + sum(rises.values())

    @cached_property
    def leaps_offered(self) -> set[str]:
        """Where some Special Move would go."""
        turns = [self.start, *(each.turn for each in self.kinds.grants + self.kinds.speeds + self.kinds.clearings)]
        return {station for turn in turns for special in special_moves(turn) for station in special.stations}

    @cached_property
    def in_range(self) -> set[str]:
        """No normal Move ends anywhere else."""
        turns = [self.start, *(each.turn for each in self.kinds.clearings)]
        if any(isinstance(feature, Transfer) for turn in turns for feature in terrain_for(turn)):
            return set(self.blank.board.stations)
        starts = {turn.place.station for turn in turns if turn.place}
        distances = self.blank.board.distances
        return {name for start in starts for name, far in distances(start).items() if 0 < self.top_speed >= far}

    def may_reach(self, station: str) -> bool:
        return station in self.in_range or station in self.leaps_offered

    def clearing_for(self, station: str) -> list[Action]:
        """What changes the ground on the way to a Station, the nearest to it first."""
        distance, found = self.blank.board.distances(station), dict[Action, int]()
        for action, after in self.kinds.clearings:
            changed: set[Terrain] = set(self.terrain) ^ set(terrain_for(after))
            far = min((distance[each.station] if isinstance(each, Blocked) else 1 for each in changed), default=0)
            if far <= self.top_speed + 1 or len(self.in_range) == len(distance):
                found[action] = far
        return sorted(found, key=found.__getitem__)[:_MOST_CLEARING]

    # Getting in

    def admits(self, turn: Turn) -> bool:
        """Whether a Piece that got to the goal might stop there."""
        for place in self.places:
            try:
                turn.hooks.check(hookspecs.check_arrival, strict(turn), place, False)
            except BrokenPlugin:
                raise
            except Refusal:
                continue
            return True
        return False

    @cached_property
    def keys(self) -> list[Effect]:
        """Each Action that opens the goal, if that is shut."""
        return [] if self.admits(self.start) else [each for each in self.all if self.admits(each.turn)]

    # After the Move

    def after_the_move(self) -> Iterator[tuple[str | None, Action]]:
        """Each Post-Move Action that would carry the Piece to the goal, with where from: None is after a Pass."""
        if not self.start.piece:
            return
        turn = self.start
        for action in self._unblocking():
            turn = performed(turn, action) or turn
        here = turn.place or self.places[0]
        if here.station == self.goal.station:
            near = turn.board.neighbours(here.station)[0]
            here = Place(near, turn.board.lines_at(near)[0])
        moved, suspects = supposed_at(turn, here, self.goal.station), []
        known = {each.action.id for kind in self.kinds if kind is not self.kinds.clearings for each in kind}
        for row in self.rows:
            if row.phase != "pre" and row.id not in known and self._may_carry(moved, row.id):
                suspects.append(row.id)
        if turn.place:
            yield from ((None, action) for action in self._carrying(supposed_at(turn, turn.place), suspects))
        if not suspects:
            return
        far = turn.board.distances(here.station)
        for station in sorted((self.in_range | self.leaps_offered) - {self.goal.station}, key=lambda s: (far[s], s)):
            place = Place(station, turn.board.lines_at(station)[0])
            moved = supposed_at(turn, place)
            if aimed := [id for id in suspects if any(self._aimed(moved, id))]:
                opened = supposed_at(strict(self._with_key(turn)), place)
                yield from ((station, action) for action in self._carrying(opened, aimed))

    def _with_key(self, turn: Turn) -> Turn:
        """With the goal opened, if it is shut. Finding what opens it is slow, so that is left until it matters."""
        opened = performed(turn, self.keys[0].action) if self.keys else None
        return opened or turn

    def _may_carry(self, moved: Turn, id: str) -> bool:
        """An Action that leaves the Piece where it is need not be tried elsewhere, nor one that nothing would allow."""
        if after := next(filter(None, (performed(moved, action) for action in self._aimed(moved, id))), None):
            return after.place != moved.place
        code = moved.action_code.get(id)
        return bool(code and code.options)

    def _unblocking(self) -> list[Action]:
        shut = {each for each in self.terrain if isinstance(each, Blocked) and each.station == self.goal.station}
        return [action for action, after in self.kinds.clearings if shut - set(terrain_for(after))]

    def _aimed(self, turn: Turn, id: str) -> Iterator[Action]:
        for action in self._suggested(turn, id):
            if not (named := _stations_in(turn, action)) or self.goal.station in named:
                yield action

    def _carrying(self, turn: Turn, ids: list[str]) -> Iterator[Action]:
        for id in ids:
            for action in self._aimed(turn, id):
                if (after := performed(turn, action)) and after.place != turn.place and self.ends_there(after):
                    yield action

    def ends_there(self, turn: Turn) -> bool:
        """A Piece that has left the Map counts, if the Play last sent it to the goal."""
        if place := turn.place:
            return place.station == self.goal.station and self.goal.line in (None, place.line)
        sent = [name for action in turn.play.after for name in _stations_in(turn, action)]
        if sent:
            return self.goal.station in sent
        return turn.route is not None and turn.route.end.station == self.goal.station
