"""The Table: a State laid out to be worked on. Nothing done here touches the State that it came from."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, Self, TypeVar, overload

from attrs import define, fields_dict

from nomic.engine import hookspecs
from nomic.engine.hooks import Forbidden, Hooks
from nomic.model.board import Map, Place
from nomic.model.clock import GameTime
from nomic.model.frozen_map import FrozenMap
from nomic.model.play import Subject
from nomic.model.rules import Ruleset
from nomic.model.state import Piece, Player, Slice, State, blank, changed, with_slice
from nomic.model.tokens import Tokens
from nomic.model.verdict import Envelope, Event, Outcome, Refusal, Shift, Span

T = TypeVar("T")


@lru_cache(maxsize=8192)
def _event(text: str, rule: str, holder: str, tokens: tuple[int, ...]) -> Event:
    """The same few things happen all game, so a long one keeps each once."""
    return Event(text, rule.partition("/")[0], holder, tokens)


@lru_cache(maxsize=1024)
def _transfer(player: str, how: str, counts: tuple[int, ...], sign: int, rule: str) -> Event:
    """The Event of a gain, or of a loss if the `sign` is -1."""
    tokens = Tokens(counts)
    return _event(f"{player} {how} {tokens}", rule, player, (tokens * sign).counts)


@cache
def _fields_of(kind: type) -> Callable[[object], tuple[Any, ...]]:
    return attrgetter(*fields_dict(kind))


@define(eq=False, repr=False)
class Table:
    """Directives and views get a Table, and everything that judges a Play gets a Turn, which is one too.

    Read `players`, `pieces`, `time`, `rules` and `board` directly. Change them through the methods, which log Events.
    Wherever a method takes a `rule`, that is a clause (`1.9.1`, `1.9.1/again`) or a figure's key.
    `of`, `freeze` and `consulted` are the engine's own, and no part of the plugin API.
    """

    hooks: Hooks
    envelope: Envelope
    rules: Ruleset
    board: Map
    time: GameTime
    players: Mapping[str, Player]
    pieces: Mapping[str, Piece]
    to_play: str | None
    winners: tuple[str, ...]
    slices: FrozenMap[type, Any]
    # The figures that were consulted. Forks share it: a route not taken is still a reason.
    consulted: dict[str, None]
    events: tuple[Event, ...] = ()
    remarks: tuple[str, ...] = ()
    span: Span | None = None
    _shifts: tuple[Shift, ...] = ()

    @classmethod
    def of(cls, state: State, hooks: Hooks, envelope: Envelope) -> Self:
        position = state.time, state.players, state.pieces, state.to_play, state.winners, state.slices
        return cls(hooks, envelope, state.rules, state.board, *position, {})

    def freeze(self) -> State:
        return State(
            self.rules,
            self.board,
            self.time,
            FrozenMap(self.players),
            FrozenMap(self.pieces),
            self.to_play,
            self.winners,
            self.slices,
        )

    def fork(self) -> Self:
        """A copy on which to try something out."""
        return self._as(type(self))

    def _as(self, kind: type[T]) -> T:
        """A copy as a class with the same fields. A search forks so often that `attrs.evolve` is too slow."""
        own: type = type(self)
        return kind(*_fields_of(own)(self))

    # The rules

    @overload
    def figure(self, key: str) -> Any: ...
    @overload
    def figure(self, key: str, kind: type[tuple[Any, ...]]) -> tuple[str, ...]: ...
    @overload
    def figure(self, key: str, kind: type[T]) -> T: ...
    def figure(self, key: str, kind: type = object) -> Any:
        """A figure of the ruleset. Asking here lets the verdict say that it rests on a house rule.

        `kind` types it, and is checked: `int`, `bool`, `str`, `Tokens`, `Cost`, or `tuple` for a list of names.
        """
        self.consulted[key] = None
        value = self.rules.figures[key].value
        return value if isinstance(value, kind) else self.rules.value(key, kind)

    def applies(self, rule: str, subject: Subject = None) -> bool:
        """False when a Variant suspends this clause or waives it for this subject, or the game's edition is older.

        A `fixed` clause always applies.
        """
        rules = self.rules
        ref = rule if rule in rules.clauses else rules._clause_of(rule)
        if ref in rules._lifted:
            return False
        if not self.hooks.can_waive or (ref in rules.clauses and rules.clauses[ref].fixed):
            return True
        return not any(self.hooks.each(hookspecs.waives, self, ref, subject))

    def illegal(
        self, rule: str, message: str, hint: str = "", span: Span | None = None, figures: Iterable[str] = ()
    ) -> Refusal:
        """A refusal to raise, for what cannot be done at all; what is only not allowed is for `forbid`.

        It points at the Action or Move in hand unless given a `span`. If it turns on `figures` that are less sure
        than its rule, it has their provenance.
        """
        problem = self.rules.problem(rule, message, hint, span or self.span)
        return Refusal(Outcome.ILLEGAL, self.rules.with_weakest_provenance(problem, figures))

    def forbid(
        self,
        rule: str,
        message: str,
        hint: str = "",
        *,
        subject: Subject = None,
        span: Span | None = None,
        figures: Iterable[str] = (),
    ) -> None:
        """Refuse, if this clause `applies`; otherwise return, so that the Play goes on. Every prohibition uses this."""
        if self.applies(rule, subject):
            raise Forbidden(Outcome.ILLEGAL, *self.illegal(rule, message, hint, span, figures).problems)

    # What is said

    def log(self, text: str, rule: str, holder: str = "", tokens: Tokens | None = None) -> None:
        """Add an Event to the verdict. Give `holder` and `tokens` if someone's Tokens changed by so much."""
        self.events += (_event(text, rule, holder, () if tokens is None else tokens.counts),)

    def remark(self, text: str) -> None:
        """Add a remark to the verdict, once."""
        if text not in self.remarks:
            self.remarks += (text,)

    # Slices

    def get(self, kind: type[Slice]) -> Slice:
        """The game's slice of that class, or a blank one."""
        found: Slice = self.slices[kind] if kind in self.slices else blank(kind)  # type: ignore[arg-type]
        return found

    def put(self, value: object) -> None:
        """Keep a value as the game's slice of its class."""
        self.slices = with_slice(self.slices, value)

    def put_on_player(self, player: str, value: object) -> None:
        """Keep a value as the Player's slice of its class."""
        self.update(player, slices=with_slice(self.players[player].slices, value))

    def put_on_piece(self, piece: str, value: object) -> None:
        """Keep a value as the Piece's slice of its class."""
        self._update_piece(piece, slices=with_slice(self.pieces[piece].slices, value))

    # Players

    def update(self, player: str, /, **changes: Any) -> None:
        """Set fields of a Player, with no Event: `update(name, charge=0)`."""
        self.players = {**self.players, player: changed(self.players[player], changes)}

    def gain(self, player: str, tokens: Tokens, rule: str, how: str = "gains") -> None:
        """Give a Player Tokens. `how` is the Event's verb."""
        if any(tokens.counts):
            self.update(player, tokens=self.players[player].tokens + tokens)
            self.events += (_transfer(player, how, tokens.counts, 1, rule),)

    def lose(self, player: str, tokens: Tokens, rule: str, how: str = "loses") -> None:
        """Take Tokens from a Player, or refuse under `rule` if they lack them."""
        held = self.players[player].tokens
        if not held.covers(tokens):
            raise self.illegal(rule, f"That takes {tokens}; {player} has {held}.")
        if tokens:
            self.update(player, tokens=held - tokens)
            self.events += (_transfer(player, how, tokens.counts, -1, rule),)

    def set_lv(self, player: str, lv: int, rule: str) -> None:
        """Change LV, to a floor of 0. At 0 the Player may set off either way with each of their Pieces."""
        lv, was = max(0, lv), self.players[player].lv
        if lv != was:
            self.update(player, lv=lv)
            self.log(f"{player}'s LV goes from {was} to {lv}", rule)
        if lv == 0:
            for piece in self.pieces_of(player):
                self._free(piece, player)

    # Pieces

    def pieces_of(self, player: str) -> list[Piece]:
        """The Pieces that a Player may move, a shared one included."""
        return [piece for piece in self.pieces.values() if piece.owner in (player, None)]

    def pieces_at(self, station: str) -> list[Piece]:
        """The Pieces at a Station, on any Line."""
        return [piece for piece in self.pieces.values() if piece.place and piece.place.station == station]

    def place_piece(self, piece: str, place: Place | None) -> None:
        """Put a Piece somewhere, or off the Map, with no Event."""
        self._shift(piece, place, "is moved to" if place else "leaves the Map")

    def displace(self, piece: str, place: Place | None, rule: str, how: str) -> None:
        """Move a Piece other than by its own Move. `how`, such as "is Shunted to", also labels its trail."""
        self._shift(piece, place, how)
        self.log(f"{piece} {how} {place}" if place else f"{piece} {how}", rule)

    def _shift(self, piece: str, place: Place | None, how: str) -> None:
        was = self.pieces[piece].place
        start, end = was.station if was else None, place.station if place else None
        if start != end:
            line, came_from = (place.line, place.came_from) if place and place.came_from else (None, None)
            self._shifts += (Shift(piece, start, end, how, line, came_from),)
        self._stand(piece, place)

    def _stand(self, piece: str, place: Place | None) -> None:
        self._update_piece(piece, place=place, free_for=frozenset())

    def free_direction_at_lv_zero(self, piece: str) -> None:
        """Let each Player whose LV is 0 set this Piece off either way."""
        owner = self.pieces[piece].owner
        for player in [owner] if owner else self.players:
            if self.players[player].lv == 0:
                self._free(self.pieces[piece], player)

    def _free(self, piece: Piece, player: str) -> None:
        if piece.place and (piece.place.came_from or piece.place.towards):
            if piece.owner:
                self._stand(piece.name, Place(piece.place.station, piece.place.line))
            else:
                self._update_piece(piece.name, free_for=piece.free_for | {player})

    def _update_piece(self, piece: str, /, **changes: Any) -> None:
        self.pieces = {**self.pieces, piece: changed(self.pieces[piece], changes)}
