"""The game's own nouns and adjectives, as a rule may use them. Each is read from the Table, and some can be set."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from nomic.assembly.proposals import Assembly
from nomic.plugin import PLASTIC, TOKEN_NAMES, Map, Piece, Tokens, Turn, limits
from nomic.rule_language.closed import Closed, set_closed
from nomic.rule_language.scope import Scope
from nomic.rule_language.types import (
    COLOUR,
    DAY,
    FLAG,
    GAME,
    LINE,
    MOVE,
    NUMBER,
    PLAYER,
    POSSESSION,
    QUADRANT,
    STATION,
    TEAM,
    TOKENS,
    ZONE,
    team_of,
)
from nomic.vanilla import (
    DRONE,
    block_on,
    blocked,
    closed_for_sunday,
    effects,
    has_quality,
    home_owners,
    in_spoon,
    is_holy,
    is_peak,
    lapse,
    mc_is_open,
    speed_limit,
    token_stacks,
)
from nomic.vanilla.cascade import Cascade
from nomic.vanilla.hats import is_of_kind
from nomic.vanilla.knip import KNIP
from nomic.vanilla.order import next_seat
from nomic.vanilla.possessions import list_price
from nomic.vanilla.rounds import renew
from nomic.vanilla.wild import Wilds, wild_stations
from nomic.vanilla.winning import Crescent


class Word(NamedTuple):
    """An adjective is a word whose type is a flag."""

    type: str
    get: Callable[[Scope, Any], Any]
    set: Callable[[Scope, Any, Any], None] | None = None


def piece_of(scope: Scope, player: str) -> Piece | None:
    """Of several Pieces: the one that is moving, or else one beside it, or else the first on the Map."""
    table, turn = scope.table, scope.turn
    moving = table.pieces[turn.piece] if turn and turn.piece else None
    if turn and moving and player == turn.mover:
        return moving
    placed = [piece for piece in table.pieces_of(player) if piece.place]
    here = moving and moving.place and moving.place.station
    return next(
        (piece for piece in placed if piece.place and piece.place.station == here), placed[0] if placed else None
    )


def station_of(scope: Scope, player: str) -> str | None:
    piece = piece_of(scope, player)
    return piece.place.station if piece and piece.place else None


def _line_of(scope: Scope, player: str) -> str | None:
    piece = piece_of(scope, player)
    return piece.place.line if piece and piece.place else None


def _set_lv(scope: Scope, player: str, lv: int) -> None:
    scope.table.set_lv(player, min(lv, limits.LV), scope.rule.number)


def _counter(name: str) -> Word:
    """Room is left for what the other rules add."""

    def get(scope: Scope, player: str) -> Any:
        return getattr(scope.table.players[player], name.lower())

    def set(scope: Scope, player: str, number: int) -> None:
        was, now = get(scope, player), max(0, min(number, limits.NUMBER // 2))
        if now != was and not (name == "Charge" and "1.19.1" in scope.table.rules.suspended):
            scope.table.update(player, **{name.lower(): now})
            scope.table.log(f"{player}'s {name}: {now}, from {was}", scope.rule.number)

    return Word(NUMBER, get, set)


def stack_of(scope: Scope, station: str) -> Tokens:
    return sum(map(Tokens.of, token_stacks(scope.table).get(station, ())), Tokens())


def _worth(scope: Scope, tokens: Tokens) -> int:
    silver, gold = (scope.table.figure(f"worth.{metal}", int) for metal in ("silver", "gold"))
    return tokens["Br"] + tokens["Si"] * silver + tokens["Go"] * gold


def _set_wild(scope: Scope, station: str, wild: bool) -> None:
    table, were = scope.table, wild_stations(scope.table)
    if wild != (station in were) and station != table.board.goal:
        table.put(Wilds((*were, station) if wild else tuple(other for other in were if other != station)))
        table.log(f"{station} is {'' if wild else 'no longer '}Wild", scope.rule.number)


def _set_blocked(scope: Scope, station: str, block: bool) -> None:
    if block and scope.turn:
        renew(scope.turn, block_on(station))
        scope.table.log(f"{station} is Blocked", scope.rule.number)
    elif not block and station in blocked(scope.table):
        lapse(scope.table, block_on(station), scope.rule.number)


def _set_open(scope: Scope, station: str, open: bool) -> None:
    if station == scope.table.board.goal and open != mc_is_open(scope.table):
        scope.table.put(Crescent(open))
        scope.table.log(f"{scope.table.board.goal} is {'open' if open else 'Closed'}", scope.rule.number)
    elif station != scope.table.board.goal and scope.table.rules.edition >= 3:
        _set_closed(scope, station, not open)


def _is_closed(scope: Scope, station: str) -> bool:
    table = scope.table
    if station == table.board.goal:
        return not mc_is_open(table)
    return station in table.get(Closed).by_rule or closed_for_sunday(table, station)


def _is_open(scope: Scope, station: str) -> bool:
    if scope.table.rules.edition < 3 and station != scope.table.board.goal:
        return station not in scope.table.get(Closed).by_rule
    return not _is_closed(scope, station)


def _set_closed(scope: Scope, station: str, closed: bool) -> None:
    if station == scope.table.board.goal:
        _set_open(scope, station, not closed)
    elif closed != (station in scope.table.get(Closed).by_rule):
        set_closed(scope.table, station, scope.rule.number if closed else None)
        scope.table.log(f"{station} is {'Closed' if closed else 'open again'}", scope.rule.number)


def _crosses_the_river(turn: Turn) -> bool:
    """A Special Move does so if it ends on the other bank."""
    stations = turn.route.stations if turn.route else ()
    if turn.route and turn.route.special and turn.piece and (start := turn.before.pieces[turn.piece].place):
        stations = (start.station, *stations)
    banks = [turn.board.stations[station].bank for station in stations]
    return any(one != other for one, other in pairwise(banks))


def _of_turn(type: str, get: Callable[[Turn], Any]) -> Word:
    return Word(type, lambda scope, _: get(scope.turn) if scope.turn else None)


def _of_kind(kind: str) -> Word:
    return Word(FLAG, lambda scope, station: is_of_kind(scope.table, station, kind))


def _bank_word(bank: str) -> str:
    return f"{bank.title()} Bank"


def banks_of(board: Map) -> list[str]:
    """The adjectives for the sides of the Map's river, such as Left Bank."""
    return sorted({_bank_word(each.bank) for each in board.stations.values() if board.river and each.bank})


def _on_bank(name: str) -> Word:
    return Word(FLAG, lambda scope, station: _bank_word(scope.table.board.stations[station].bank) == name)


def _quality(quality: str) -> Word:
    return Word(FLAG, lambda scope, possession: has_quality(scope.table, possession, quality))


def _held(kind: str) -> Word:
    return Word(NUMBER, lambda scope, tokens: tokens[kind])


QUALITIES = ("Small", "Sticky", "Edible", "Dispensable")

# Each word, under the type that has it.
WORDS: dict[str, dict[str, Word]] = {
    PLAYER: {
        "LV": Word(NUMBER, lambda scope, player: scope.table.players[player].lv, _set_lv),
        "Charge": _counter("Charge"),
        "Points": _counter("Points"),
        "Station": Word(STATION, station_of),
        "Line": Word(LINE, _line_of),
        "Home": Word(STATION, lambda scope, player: scope.table.players[player].home),
        "Tokens": Word(TOKENS, lambda scope, player: scope.table.players[player].tokens),
        "Possessions": Word("Possessions", lambda scope, player: scope.table.players[player].possessions),
        "Successor": Word(PLAYER, lambda scope, player: next_seat(scope.table, player)),
        "Kudos": Word(NUMBER, lambda scope, player: scope.table.get(Assembly).kudos_of(player)),
        "Team": Word(TEAM, lambda scope, player: team_of(scope.table, player)),
        "Active": Word(FLAG, lambda scope, player: scope.table.players[player].active),
        "Spooned": Word(FLAG, lambda scope, player: in_spoon(scope.table.players[player])),
        "Drone": Word(FLAG, lambda scope, player: player == DRONE),
    },
    STATION: {
        "Zone": Word(ZONE, lambda scope, station: next(iter(scope.table.board.stations[station].zones), None)),
        "Quadrant": Word(QUADRANT, lambda scope, station: scope.table.board.stations[station].quadrant),
        "Current": Word(NUMBER, lambda scope, station: scope.table.board.stations[station].current),
        "Letters": Word(NUMBER, lambda scope, station: sum(map(str.isalpha, station))),
        "Initial": Word("Text", lambda scope, station: station[0]),
        "Stack": Word(TOKENS, stack_of),
        "Top Token": Word(COLOUR, lambda scope, station: token_stacks(scope.table).get(station, (None,))[-1]),
        "Owner": Word(PLAYER, lambda scope, station: home_owners(scope.table).get(station)),
        "Interchange": Word(FLAG, lambda scope, station: len(scope.table.board.open_lines(station)) > 1),
        "Holy": Word(FLAG, lambda scope, station: is_holy(scope.table, station)),
        "Wild": Word(FLAG, lambda scope, station: station in wild_stations(scope.table), _set_wild),
        "Blocked": Word(FLAG, lambda scope, station: block_on(station) in effects(scope.table), _set_blocked),
        "Open": Word(FLAG, _is_open, _set_open),
        "Closed": Word(FLAG, _is_closed, _set_closed),
        "North Bank": _on_bank("North Bank"),
        "South Bank": _on_bank("South Bank"),
        **{kind: _of_kind(kind) for kind in ("Terminus", "British Rail", "Verdant", "Compass", "A-Z")},
    },
    LINE: {"Speed Limit": Word(NUMBER, lambda scope, line: speed_limit(scope.table, line))},
    TOKENS: {
        "Total": Word(NUMBER, lambda scope, tokens: tokens.total),
        "Worth": Word(NUMBER, _worth),
        **{name: _held(kind) for kind, name in TOKEN_NAMES.items()},
    },
    COLOUR: {
        "Plastic": Word(FLAG, lambda scope, kind: kind in PLASTIC),
        "Metallic": Word(FLAG, lambda scope, kind: kind not in PLASTIC),
    },
    POSSESSION: {
        "Price": Word(TOKENS, lambda scope, possession: list_price(scope.table, possession) or Tokens()),
        **{quality: _quality(quality) for quality in QUALITIES},
    },
    MOVE: {
        "Pass": _of_turn(FLAG, lambda turn: bool(turn.play.move and not turn.play.move.to)),
        "Timeout": _of_turn(FLAG, lambda turn: bool(turn.play.move and turn.play.move.timeout)),
        "Special": _of_turn(FLAG, lambda turn: bool(turn.route.special if turn.route else turn.granted)),
        "Crossing": _of_turn(FLAG, _crosses_the_river),
    },
    GAME: {
        "Move": Word(MOVE, lambda scope, _: ""),
        "Destination": _of_turn(
            STATION, lambda turn: turn.play.move and turn.play.move.to and turn.play.move.to.station
        ),
        "Route": _of_turn("Stations", lambda turn: turn.passed),
        "Rebounds": _of_turn(NUMBER, lambda turn: turn.route.rebounds if turn.route else 0),
        "Line Changes": _of_turn(NUMBER, lambda turn: turn.route.changes if turn.route else turn.changes),
        "Duration": _of_turn(NUMBER, lambda turn: turn.minutes),
        "Roll": Word(NUMBER, lambda scope, _: scope.roll),
        "Day": Word(DAY, lambda scope, _: scope.table.time.day),
        "Time": Word(NUMBER, lambda scope, _: scope.table.time.hhmm),
        "Peak Hours": Word(FLAG, lambda scope, _: is_peak(scope.table)),
        "Knip": Word(FLAG, lambda scope, _: KNIP in effects(scope.table)),
        "Cascade": Word(FLAG, lambda scope, _: scope.table.get(Cascade).running),
    },
}


def word_called(type: str, name: str) -> Word:
    """A word of a checked rule. The only ones that are not listed are the banks, which a Map names for itself."""
    return WORDS[type].get(name) or _on_bank(name)


# These came after games had been stored, in which a rule may have given one a meaning of its own. That meaning holds.
LATER_WORDS = ("Closed", "Crossing", "Kudos", "Roll", "Target", "Team", "Teams")

# A thing also has the words of these parts of it: `my Zone` is `my Station's Zone`.
PARTS = {PLAYER: ("Tokens", "Station"), STATION: ("Stack",), POSSESSION: ("Price",)}
