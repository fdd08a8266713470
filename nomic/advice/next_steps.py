"""What could be played next. Everything listed has been played through on a fork, so it is legal."""

from collections.abc import Container, Iterable, Iterator, Sequence

from attrs import evolve

from nomic.advice.fillings import every_choice, every_filling, worth_trying
from nomic.engine import hookspecs
from nomic.engine.moving import course_from, needs_of, special_moves
from nomic.engine.phases import before_move, from_move
from nomic.engine.routes import Route, SearchTooLarge, find_routes
from nomic.engine.turn import Turn, terrain_for
from nomic.model.play import Action, Move, Play, Spot
from nomic.model.tokens import Tokens
from nomic.model.verdict import Refusal


def played(blank: Turn, play: Play) -> Turn:
    """A draft played as far as it goes, on a fork of a Turn that has not begun."""
    turn = blank.fork()
    turn.play, turn.explains = play, False
    before_move(turn)
    return from_move(turn, play.move) if play.move else turn


def moves_from(blank: Turn, turn: Turn, known: Container[Move] = ()) -> Iterator[Turn]:
    """A Turn for each Move that may follow a draft that has been played, but those `known`."""
    draft = turn.play
    yield from _moves(turn, known, None)
    if not (turn.place and turn.player.started) and not turn.granted:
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
        whole = Play(play.author, play.before, move, play.after, play.notes, play.span)
        try:
            attempt = _before_the_move(turn, whole)
            # The routes found for all destinations at once know nothing of what one Move may need on its way.
            if routes and not needs_of(attempt) and _steered_alike(attempt, turn):
                attempt.hooks.check(hookspecs.check_move, attempt)
                yield from_move(attempt, move, routes)
            else:
                yield from_move(attempt, move)
        except Refusal:
            continue


def _before_the_move(drafted: Turn, whole: Play) -> Turn:
    """An enacted rule that acts before the Move may ask what the Move will be, so then the Turn is begun again."""
    if drafted._work:
        before_move(turn := drafted.afresh(whole))
    else:
        turn = drafted.fork()
        turn.play = whole
    return turn


def _steered_alike(one: Turn, other: Turn) -> bool:
    """Whether the same routes are open in both."""
    if not one._work:
        return True
    first, second = ((t.heading, t.player.lv, t.changes, t.granted, terrain_for(t)) for t in (one, other))
    return first == second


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


def with_action(draft: Play, action: Action) -> Play:
    """The draft with one more Action at its end."""
    if draft.move:
        return evolve(draft, after=(*draft.after, action))
    return evolve(draft, before=(*draft.before, action))


def _may_follow(turn: Turn, draft: Play, id: str) -> bool:
    row = turn.rules.actions[id]
    return not row.lost and row.phase != ("pre" if draft.move else "post")


def _tried(blank: Turn, draft: Play, action: Action) -> Turn | None:
    try:
        return played(blank, with_action(draft, action))
    except Refusal:
        return None


def actions_after(blank: Turn, draft: Play, ids: Iterable[str]) -> Iterator[Turn]:
    """A Turn for each Action with one of these ids that may come next in the draft, filled in the ways worth trying."""
    yield from actions_from(blank, played(blank, draft), ids)


def actions_from(blank: Turn, turn: Turn, ids: Iterable[str]) -> Iterator[Turn]:
    """Like `actions_after`, for a draft that has been played already."""
    for id in ids:
        if _may_follow(turn, turn.play, id):
            yield from filter(None, (_tried(blank, turn.play, action) for action in worth_trying(turn, id)))


def _key(action: Action) -> str:
    """What tells one filling from another. A plugin's values need not be hashable."""
    return repr((action.id, sorted(action.slots.items()), [_key(choice) for choice in action.choices]))


def every_action_after(blank: Turn, draft: Play, ids: Iterable[str]) -> Iterator[Turn]:
    """Like `actions_after`, with every legal filling, each followed by itself with each legal choice."""
    turn = played(blank, draft)
    for id in ids:
        if not _may_follow(turn, draft, id):
            continue
        seen: set[str] = set()
        # The choices that any Action takes are about what it costs. One that changes nothing is tried once for a price.
        idle: set[tuple[int, Tokens]] = set()
        choices = list(every_choice(turn, id))
        for action in every_filling(turn, id):
            if _key(action) in seen or not (plain := _tried(blank, draft, action)):
                continue
            seen.add(_key(action))
            yield plain
            for index, (phrase, choice) in enumerate(choices):
                general = phrase.of == "*"
                if action.choice(choice.id) or (general and (not plain.paid or (index, plain.paid) in idle)):
                    continue
                chosen = evolve(action, choices=(*action.choices, choice))
                if _key(chosen) in seen:
                    continue
                seen.add(_key(chosen))
                if (longer := _tried(blank, draft, chosen)) and not (general and longer.events == plain.events):
                    yield longer
                elif general:
                    idle.add((index, plain.paid))
