"""Section 1.10: Shunting, and the limit on Actions that target other Players."""

from collections.abc import Iterator
from itertools import islice, permutations
from typing import Any

from nomic.plugin import (
    TOKEN_NAMES,
    Action,
    FrozenMap,
    Place,
    Refusal,
    Spot,
    Table,
    Tokens,
    Turn,
    action,
    counted,
    hookimpl,
    listed,
    slot,
    token_kind,
)
from nomic.vanilla.holy import is_holy
from nomic.vanilla.possessions import check_carried, give, has_quality, read_possession, take
from nomic.vanilla.stacks import restack, token_stacks


@hookimpl
def check_form(turn: Turn) -> None:
    if not turn.play.after:
        return
    targeting = [played for played in turn.judged[len(turn.play.before) :] if turn.row(played).targets]
    if targeting and len(targeting) > (most := turn.figure("turn.targets", int)):
        message = (
            f"Only {counted(most, 'Action')} after the Move may target other Players; this Play has {len(targeting)}."
        )
        turn.forbid("1.10.0", message, span=targeting[most].span, figures=[f"{each.id}.targets" for each in targeting])


def _loot(turn: Turn) -> list[str]:
    carried = [item for name, player in turn.players.items() if name != turn.mover for item in player.possessions]
    return [*TOKEN_NAMES, *dict.fromkeys(carried)]


@slot("loot", lambda loot, spell: TOKEN_NAMES.get(loot, loot), "<colour or possession>", _loot)
def read_loot(table: Table, text: str) -> str:
    """A Token's code, or a Possession's name."""
    try:
        return token_kind(text.lower().removeprefix("1 ").removeprefix("a "))
    except Refusal as no_token:
        try:
            return read_possession.read(table, text)
        except Refusal as no_possession:
            raise (no_token if no_token.problems[0].hint.startswith("Did") else no_possession) from None


def check_shunter(turn: Turn, victims: tuple[str, ...]) -> Place:
    """Refuse a Shunt that may not begin, or give the place where it does."""
    here, arrived = turn.here("1.10.1"), turn.moved_to("1.10.1")
    if here.station != arrived.station:
        turn.forbid("1.10.1/terms", f"{turn.piece} has left {arrived.station}, where the Move ended.")
    for piece in (turn.pieces[name] for name in victims):
        if piece.owner in (turn.mover, None):
            turn.forbid("1.10.1/terms", f"{turn.mover} may not Shunt their own Piece.")
        if not piece.place or piece.place[:2] != here[:2]:
            where = f"at {piece.place}" if piece.place else "off the Map"
            turn.forbid("1.10.1", f"{piece.name} is {where}, not at {here}.", "Move to the same Station and Line.")
    if not turn.player.lv:
        turn.forbid("1.10.1", "There is no Shunting at LV 0.")
    if here.station in turn.figure("shunting.never-from", tuple):
        turn.forbid("shunting.never-from", f"There is no Shunting from {here.station}.")
    if is_holy(turn, here.station):
        message = f"{here.station} is on our list of Holy Stations, and there is no Shunting from those."
        turn.forbid("1.10.1/holy", message, figures=["holy.stations"])
    return here


def _landings(turn: Turn, here: Place) -> list[Place]:
    """Where a Shunt may end: exactly LV away, or sooner at the end of a Line. The shunter's Line comes first."""
    board, lv = turn.board, turn.player.lv
    return [
        place
        for line in sorted(board.lines_at(here.station), key=lambda line: line != here.line)
        for distance, places in enumerate(islice(board.rolling(Place(here.station, line)), lv + 1))
        for place in places
        if distance == lv or (distance and board.ends_at(line, place.station))
    ]


def _landing(turn: Turn, here: Place, spot: Spot) -> Place:
    if spot.station == turn.board.goal:
        turn.forbid("1.10.1", f"Nothing may be Shunted to {turn.board.short_goal}.")
    landings = [
        place for place in _landings(turn, here) if place.station != turn.board.goal or spot.station == turn.board.goal
    ]
    for place in landings:
        if place.station == spot.station and spot.line in (None, place.line):
            return place
    message = f"A Shunt at LV {turn.player.lv} from {here.station} does not end at {spot}."
    reach = listed(dict.fromkeys(map(str, landings)), "or")
    raise turn.illegal("1.10.1", message, f"It ends at {reach}." if landings else "")


def finish_shunt(turn: Turn, victims: tuple[str, ...], landing: Place) -> None:
    """Move the victims, slow everyone concerned, and hand over whatever is taken."""
    owners = [turn.pieces[piece].owner or turn.mover for piece in victims]
    for piece in victims:
        turn.displace(piece, landing, "1.10.1", "is Shunted to")
    for player in dict.fromkeys((turn.mover, *owners)):
        turn.set_lv(player, turn.players[player].lv - turn.figure("shunting.lv-lost", int), "1.10.1")
    for choice in turn.choices("taking"):
        turn.span = choice.span
        _take(turn, owners[0], choice["loot"])


def _take(turn: Turn, victim: str, loot: str) -> None:
    rule = "1.10.1/taking"
    if "Money Belt" in turn.players[victim].possessions and loot in (*TOKEN_NAMES, "Money Belt"):
        turn.forbid(rule, f"{victim}'s Money Belt protects itself and their Tokens.")
    # With its limits lifted, what the victim lacks still cannot be taken.
    lacking = rule if turn.applies(rule) else "1.10.1"
    if loot in TOKEN_NAMES:
        turn.lose(victim, Tokens.of(loot), lacking)
        turn.gain(turn.mover, Tokens.of(loot), rule, "takes")
        return
    check_carried(turn, victim, loot, lacking)
    if has_quality(turn, loot, "Sticky"):
        turn.forbid(rule, f"The {loot} is Sticky.")
    take(turn, victim, loot, rule)
    give(turn, turn.mover, loot, rule)


def _spots(turn: Turn) -> list[Spot]:
    places = _landings(turn, turn.place) if turn.place and turn.route else []
    return list(dict.fromkeys(Spot(place.station, place.line) for place in places))


def _shunts(turn: Turn) -> Iterator[Action]:
    if not turn.place:
        return
    for piece in turn.pieces_at(turn.place.station):
        if piece.owner and piece.owner != turn.mover:
            victim = turn.players[piece.owner]
            loot = [kind for kind, _ in victim.tokens.held()][-1:] + list(victim.possessions[:1])
            for spot in _spots(turn):
                slots = FrozenMap[str, Any](pieces=(piece.name,), spot=spot)
                yield Action("shunting", slots)
                yield from (Action("shunting", slots, (Action("taking", FrozenMap(loot=each)),)) for each in loot)


def victims_here(turn: Turn) -> list[tuple[str, ...]]:
    """Who might be Shunted: each Piece here, each two in either order (the first is robbed), and all together."""
    here = turn.pieces_at(turn.place.station) if turn.place and turn.route else ()
    names = tuple(piece.name for piece in here if piece.owner not in (turn.mover, None))
    groups: list[tuple[str, ...]] = [*permutations(names, 1), *permutations(names, 2)]
    return [*groups, names] if len(names) > 2 else groups


@hookimpl
def fillings(turn: Turn, id: str) -> Iterator[Action]:
    if id != "shunting":
        return
    for pieces in victims_here(turn):
        yield from (Action(id, FrozenMap[str, Any](pieces=pieces, spot=spot)) for spot in _spots(turn))


@action("shunting", options=_shunts)
def shunting(turn: Turn, pieces: tuple[str, ...], spot: Spot) -> None:
    finish_shunt(turn, pieces, _landing(turn, check_shunter(turn, pieces), spot))


def _stack_shunts(turn: Turn) -> Iterator[dict[str, Any]]:
    if turn.place and turn.place.station in token_stacks(turn):
        yield from ({"spot": spot} for spot in _spots(turn))


@action("shunting-token-stack", options=_stack_shunts)
def shunting_token_stack(turn: Turn, spot: Spot) -> None:
    here = check_shunter(turn, ())
    if not (stack := token_stacks(turn).get(here.station)):
        raise turn.illegal("1.10.1/stack", f"{here.station} has no Token Stack.")
    landing = _landing(turn, here, spot)
    if landing.station in token_stacks(turn):
        raise turn.illegal("1.10.1/stack", f"{landing.station} has a Token Stack already.")
    restack(turn, here.station, (), "1.10.1/stack")
    restack(turn, landing.station, stack, "1.10.1/stack")
    finish_shunt(turn, (), landing)
