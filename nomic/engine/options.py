"""What could be played next. Everything listed has been played through on a fork, so it is legal."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from attrs import evolve

from nomic.engine import hookspecs
from nomic.engine.moving import course_from, needs_of, special_moves
from nomic.engine.phases import before_move, from_move
from nomic.engine.routes import Route, SearchTooLarge, find_routes
from nomic.engine.turn import Turn
from nomic.model.frozen_map import FrozenMap
from nomic.model.phrase import Vocabulary
from nomic.model.play import Action, Move, Play, Spot
from nomic.model.tokens import TOKEN_NAMES
from nomic.model.verdict import Refusal


def played(blank: Turn, play: Play) -> Turn:
    """A draft played as far as it goes, on a fork of a Turn that has not begun."""
    turn = blank.fork()
    turn.play, turn.explains = play, False
    before_move(turn)
    return from_move(turn, play.move) if play.move else turn


def moves_after(blank: Turn, draft: Play, known: Container[Move] = (), to: Spot | None = None) -> Iterator[Turn]:
    """A Turn for each Move that may follow the draft's Actions, but those `known`, or only those `to` one Station.

    Raises if the Actions are not legal.
    """
    turn = played(blank, draft)
    yield from _moves(turn, known, to)
    if not (turn.place and turn.player.started) and not turn.granted and not to:
        for opening in turn.hooks.gather(hookspecs.openings, turn):
            try:
                # An opening that names a Station stands for going there, even if it would allow more.
                station = opening[-1].slots.get("station")
                opened = played(blank, evolve(draft, before=(*draft.before, *opening)))
                yield from _moves(opened, known, Spot(station) if station else None)
            except Refusal:
                continue


def _moves(turn: Turn, known: Container[Move], to: Spot | None) -> Iterator[Turn]:
    play = turn.play
    for move, routes in _destinations(turn, to):
        if move in known:
            continue
        attempt = turn.fork()
        attempt.play = Play(play.author, play.before, move, play.after, play.notes, play.span)
        try:
            # The routes found for all destinations at once know nothing of what one Move may need on its way.
            if routes and not needs_of(attempt):
                attempt.hooks.check(hookspecs.check_move, attempt)
                yield from_move(attempt, move, routes)
            else:
                yield from_move(attempt, move)
        except Refusal:
            continue


def _destinations(turn: Turn, to: Spot | None) -> Iterator[tuple[Move, Sequence[Route]]]:
    specials = special_moves(turn)
    routes: dict[Spot, list[Route]] = {}
    if turn.heading and turn.player.lv and all(special.optional for special in specials):
        try:
            found = find_routes(turn.board, course_from(turn, turn.heading, to))
        except SearchTooLarge:
            raise turn.rules.undecided("1.5.b/budget", "There are too many possible routes to list.") from None
        for route in found:
            routes.setdefault(Spot(route.end.station, route.end.line), []).append(route)
    for station in [to.station] if to and specials else {name for special in specials for name in special.stations}:
        for line in [to.line] if to and to.line else turn.board.lines_at(station):
            routes.setdefault(Spot(station, line), [])
    for spot in sorted(routes):
        yield Move(spot), routes[spot]
    if not to:
        yield Move(), ()


def actions_after(blank: Turn, draft: Play, vocabulary: Vocabulary, ids: Iterable[str]) -> Iterator[Turn]:
    """A Turn for each Action with one of these ids that may come next in the draft."""
    turn = played(blank, draft)
    for id in ids:
        row = turn.rules.actions[id]
        if row.lost or row.phase == ("pre" if draft.move else "post"):
            continue
        for action in _candidates(turn, id, vocabulary):
            longer = (
                evolve(draft, after=(*draft.after, action))
                if draft.move
                else evolve(draft, before=(*draft.before, action))
            )
            try:
                yield played(blank, longer)
            except Refusal:
                continue


def _candidates(turn: Turn, id: str, vocabulary: Vocabulary) -> list[Action]:
    """What the Action's own `options` suggest, or else every value of the slots that have few."""
    code, row = turn.action_code.get(id), turn.rules.actions[id]
    if code and code.options:
        return [o if isinstance(o, Action) else Action(id, FrozenMap(o)) for o in code.options(turn)]
    values: dict[str, Iterable[Any]] = {
        "number": range(row.least, min(row.most, row.least + 20) + 1),
        "player": turn.players,
        "piece": turn.pieces,
        "token": TOKEN_NAMES,
        "possession": dict.fromkeys(turn.player.possessions),
        "line": turn.board.lines_at(turn.place.station) if turn.place else (),
        "station": dict.fromkeys(turn.passed) or ([turn.place.station] if turn.place else ()),
    }
    gaps = vocabulary.wordings[id][0].gaps
    fillings = product(*(values.get(gap.slot, ()) for gap in gaps))
    return [Action(id, FrozenMap(zip((gap.name for gap in gaps), each, strict=True))) for each in fillings]
