"""The Turn: a Table on which one Play is being judged."""

from collections.abc import Mapping
from typing import Any, cast

from attrs import define

from nomic.engine import hookspecs
from nomic.engine.declarations import ActionCode
from nomic.engine.routes import Route
from nomic.engine.table import Table
from nomic.engine.terrain import Blocked, SpecialMove, Terrain, Transfer
from nomic.model.board import Place
from nomic.model.city import Station
from nomic.model.frozen_map import FrozenMap
from nomic.model.names import listed
from nomic.model.phrase import Vocabulary
from nomic.model.play import Action, Author, Play, Spot
from nomic.model.rules import ActionRow
from nomic.model.state import Player, State
from nomic.model.tokens import Tokens


@define(eq=False, repr=False)
class Turn(Table):
    """`mover` is the Player's name and `piece` that of the Piece that they move, if they named one.

    `before` is the Table as the Turn began. `action` is the Action in hand, `paid` what was paid for it, and `done`
    those already played. `moved` is true after the Move, and `route` is how it went, or None for a Pass.
    `action_code`, `explains`, `origin`, `vocabulary`, `die_wanted` and `afresh` are the engine's own.
    """

    play: Play = Play(Author("", None))
    mover: str = ""
    piece: str | None = None
    # The Turn sets this as it starts.
    before: Table = cast(Table, None)
    action_code: Mapping[str, ActionCode] = FrozenMap()
    # The Actions that can be judged, which are those before any lost one, and how long they and the Move take.
    judged: tuple[Action, ...] = ()
    minutes: int = 0
    action: Action | None = None
    paid: Tokens = Tokens()
    done: tuple[Action, ...] = ()
    granted: SpecialMove | None = None
    changes: int = 0
    moved: bool = False
    route: Route | None = None
    # False while options are being tried, when nobody will read why a Move fails.
    explains: bool = True
    # How many steps enacted rules have taken, and what else they keep for the length of the Turn.
    _work: int = 0
    _pending: Any = None
    die_wanted: int = 0
    # The State that the Turn was laid out from, and the words that can be used there.
    origin: State = cast(State, None)
    vocabulary: Vocabulary = cast(Vocabulary, None)

    def afresh(self, play: Play) -> "Turn":
        """A Turn not yet begun, in the position that this one began in, on which to try another Play."""
        turn = Turn.of(self.origin, self.hooks, self.envelope)
        turn.action_code, turn.origin, turn.vocabulary = self.action_code, self.origin, self.vocabulary
        turn.play, turn.explains = play, False
        turn.mover, turn.piece, _ = play.author
        return turn

    @property
    def player(self) -> Player:
        """The mover, as they now stand."""
        return self.players[self.mover]

    @property
    def place(self) -> Place | None:
        """Where the Piece is at this moment, if it is on the Map."""
        return self.pieces[self.piece].place if self.piece else None

    @property
    def heading(self) -> Place | None:
        """The Piece's place, with the direction that binds this Player."""
        place = self.place
        if place and self.piece and self.mover in self.pieces[self.piece].free_for:
            return Place(place.station, place.line)
        return place

    def here(self, rule: str) -> Place:
        """Where the Piece is, for a rule that needs it to be somewhere."""
        if not self.place:
            whose = f"{self.piece} is" if self.piece else f"{self.mover} has named no Piece, and so is"
            raise self.illegal(rule, f"{whose} not on the Map.")
        return self.place

    def station(self, rule: str) -> Station:
        """The Station where the Piece is, with its `zones` and so on. Off the Map, it refuses under `rule`."""
        return self.board.stations[self.here(rule).station]

    def moved_to(self, rule: str) -> Place:
        """Where this Turn's Move ended, for a rule that must follow a Move."""
        if not self.route:
            raise self.illegal(rule, "This must follow a Move, and a Pass will not do.")
        return self.route.end

    @property
    def passed(self) -> tuple[str, ...]:
        """The Stations that this Turn's Move has passed through."""
        return self.route.passed if self.route else ()

    def spell(self, station: str) -> str:
        """A Station's name as a Play must write it in this game."""
        return self.hooks.first(hookspecs.write_station, self, station) or station

    def row(self, action: Action) -> ActionRow:
        """An Action's row of the table."""
        return self.rules.actions[action.id]

    def played(self, action_id: str) -> list[Action]:
        """The Actions with this id that have taken effect so far."""
        return [action for action in self.done if action.id == action_id]

    def choices(self, choice_id: str) -> list[Action]:
        """The choices with this id that the Action in hand carries."""
        if not self.action:
            return []
        return [choice for choice in self.action.choices if choice.id == choice_id]

    def grant(self, special: SpecialMove) -> None:
        """Grant a Special Move, which the Player must then make."""
        if self.granted:
            self.forbid("1.5.0/one-grant", "Only one Action a Turn may grant a Special Move.", subject=self.action)
        self.granted = special

    def spend(self, tokens: Tokens, rule: str) -> None:
        """Take Tokens from the mover as a cost, which Knip, Spoon and their like may refuse."""
        if tokens:
            self.hooks.check(hookspecs.check_spending, self, tokens)
            self.lose(self.mover, tokens, rule, "spends")

    def landing(self, spot: Spot) -> Place:
        """Where a Special Move or a Strile to `spot` puts the Piece."""
        lines = [spot.line] if spot.line else self.board.usual_lines(spot.station)
        if len(lines) > 1:
            codes = listed([f"{spot.station} ({line})" for line in lines], "or")
            raise self.illegal("1.17.4", f"{spot.station} has several Lines, so this must name one.", f"Write {codes}.")
        return Place(spot.station, lines[0])

    def check_leap(self, place: Place) -> None:
        """Refuse a Special Move or a Strile that may not end here."""
        for feature in terrain_for(self):
            if isinstance(feature, Blocked) and feature.station == place.station:
                raise self.illegal(feature.rule, feature.why, feature.hint)
        self.hooks.check(hookspecs.check_arrival, self, place, True)


def terrain_for(turn: Turn) -> tuple[Terrain, ...]:
    """What lies in the way of this Turn's Move, but for what a lifted clause would have put there."""
    features = turn.hooks.gather(hookspecs.terrain, turn)
    if turn.rules._lifted or turn.hooks.can_waive:
        return tuple(feature for feature in features if _stands(turn, feature))
    return tuple(features)


def _stands(turn: Turn, feature: Terrain) -> bool:
    if isinstance(feature, Transfer):
        return True
    return turn.applies(feature.rule, feature.subject if isinstance(feature, Blocked) else None)
