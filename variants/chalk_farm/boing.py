"""Rule 2.2.5, *Boing*: a Shunt from which the shunter rebounds."""

from collections.abc import Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from nomic.plugin import Action, FrozenMap, Map, Place, Spot, Turn, counted, hookimpl, listed
from nomic.vanilla import check_shunter, finish_shunt, victims_here

from .swimming import check_same_bank


class Leg(NamedTuple):
    """Where one Piece goes from the place of the Shunt. One that stays there has no `first_step`."""

    first_step: Place | None
    distance: int
    end: Place

    def ends_at(self, spot: Spot) -> bool:
        return self.end.station == spot.station and spot.line in (None, self.end.line)


def _legs(turn: Turn, station: str, line: str) -> Iterator[Leg]:
    """Every way to go no further than LV along a Line. Blocks and closures are ignored."""
    board, start = turn.board, Place(station, line)
    yield Leg(None, 0, start)
    for step in board.ways(start).onward:
        if step not in board.wrong_way:
            for distance, ends in enumerate(islice(board.rolling(step), turn.player.lv), 1):
                yield from (Leg(step, distance, end) for end in ends)


def _are_opposite(board: Map, station: str, victim: Leg, shunter: Leg) -> bool:
    """Whether the Station is under one of the two, or between them."""
    if not victim.first_step or not shunter.first_step:
        return True
    coming_back = Place(station, victim.end.line, victim.first_step.station)
    return shunter.first_step in board.ways(coming_back).onward


def _rebounds_forwards(came_by: tuple[Place, ...], victim: Leg, shunter: Leg) -> bool:
    """Whether the shunter leaves the victim standing, and carries on along the Line by which they arrived."""
    if victim.first_step or not shunter.first_step:
        return False
    return shunter.first_step not in came_by and any(step.line == shunter.end.line for step in came_by)


def _ends(turn: Turn, here: Place, shunt: Action, rebound: Action) -> tuple[Place, Place]:
    """Where the victim and the shunter end. Each condition narrows the pairs of Legs that the Play might mean."""
    board, lv, station = turn.board, turn.player.lv, here.station
    to, back_to = shunt["spot"], rebound["spot"]
    came_by = tuple(board.ways(turn.moved_to("1.10.1")).back)
    lines = sorted(board.lines_at(station), key=lambda line: line != here.line)
    legs = {line: list(_legs(turn, station, line)) for line in lines}
    victims = {line: [leg for leg in legs[line] if leg.ends_at(to)] for line in lines}
    shunters = {line: [leg for leg in legs[line] if leg.ends_at(back_to)] for line in lines}

    def forbid(message: str) -> None:
        fitting = dict.fromkeys(
            str(shunter.end)
            for line in lines
            for victim, shunter in product(victims[line], legs[line])
            if victim.distance + shunter.distance == lv
            and _are_opposite(board, station, victim, shunter)
            and victim.first_step not in came_by
            and not _rebounds_forwards(came_by, victim, shunter)
        )
        hint = f"With that Shunt, rebound to {listed(fitting, 'or')}." if fitting else ""
        turn.forbid("2.2.5", message, hint, subject=shunt)

    if not any(victims.values()):
        forbid(f"A Shunt at LV {lv} from {station} does not reach {to}.")
    if not any(shunters.values()):
        forbid(f"A rebound at LV {lv} from {station} does not reach {back_to}.")

    pairs = [pair for line in lines for pair in product(victims[line], shunters[line])]
    if not pairs:
        forbid(f"The two must end on the same Line, and none leads from {station} to both {to} and {back_to}.")

    pairs = [(victim, shunter) for victim, shunter in pairs if _are_opposite(board, station, victim, shunter)]
    if not pairs:
        forbid(f"{station} must be under one of the two or between them, and it is not between {to} and {back_to}.")

    pairs = [(victim, shunter) for victim, shunter in pairs if victim.distance + shunter.distance == lv]
    if not pairs:
        forbid(f"The two must end exactly {counted(lv, 'Station')} apart, which is {turn.mover}'s LV.")

    pairs = [(victim, shunter) for victim, shunter in pairs if victim.first_step not in came_by]
    if not pairs:
        forbid(f"The victim may not go back the way the shunter came, and {to} lies that way.")

    if turn.applies("2.2.5/terms"):
        pairs = [(victim, shunter) for victim, shunter in pairs if not _rebounds_forwards(came_by, victim, shunter)]
        if not pairs:
            forbid(f"On the Line by which they arrived the shunter rebounds backwards, and {back_to} lies ahead.")

    if not pairs:  # The conditions were waived for this Shunt.
        return turn.landing(to), turn.landing(back_to)
    victim, shunter = pairs[0]
    keeps_direction = not shunter.first_step and shunter.end.line == here.line
    return victim.end, here if keeps_direction else shunter.end


@hookimpl
def fillings(turn: Turn, id: str) -> Iterator[Action]:
    """Each Shunt whose two Legs come to the LV."""
    if id != "shunting" or not turn.place or not (victims := victims_here(turn)):
        return
    for line in turn.board.lines_at(turn.place.station):
        for victim, shunter in product(_legs(turn, turn.place.station, line), repeat=2):
            if victim.distance + shunter.distance == turn.player.lv:
                rebound = Action("rebounding", FrozenMap(spot=Spot(*shunter.end[:2])))
                for pieces in victims:
                    yield Action(id, FrozenMap[str, Any](pieces=pieces, spot=Spot(*victim.end[:2])), (rebound,))


@hookimpl
def replace_action(turn: Turn, action: Action) -> bool | None:
    if not (rebound := action.choice("rebounding")):
        return None
    if not turn.applies("2.2.5"):
        turn.forbid("1.7.1", "A shunter may not rebound in this game.", span=rebound.span)
        return None
    here = check_shunter(turn, action["pieces"])
    if turn.board.goal in (action["spot"].station, rebound["spot"].station):
        turn.forbid("2.2.5/terms", f"Neither Piece may finish on {turn.board.short_goal}.")
    victim, shunter = _ends(turn, here, action, rebound)
    check_same_bank(turn, shunter)
    turn.displace(str(turn.piece), shunter, "2.2.5", "rebounds to")
    finish_shunt(turn, action["pieces"], victim)
    return True
