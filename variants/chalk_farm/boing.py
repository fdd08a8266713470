"""Rule 2.2.5, *Boing*: a Shunt from which the shunter rebounds."""

from collections.abc import Iterable, Iterator
from itertools import islice

from nomic.plugin import Action, Map, Place, Spot, Turn, hookimpl, listed
from nomic.vanilla import MC, check_shunter, finish_shunt

from .swimming import check_same_bank


def _after(board: Map, first_steps: Iterable[Place], distance: int) -> list[Place]:
    steps = [step for step in first_steps if step not in board.wrong_way]
    return [
        place for step in steps for places in islice(board.rolling(step), distance - 1, distance) for place in places
    ]


def _outcomes(turn: Turn, here: Place) -> Iterator[tuple[Place, Place]]:
    """Where the victim and the shunter may end, the shunter's own Line first."""
    board, lv = turn.board, turn.player.lv
    came_by = board.ways(turn.moved_to("1.10.1")).back
    for line in sorted(board.lines_at(here.station), key=lambda line: line != here.line):
        still = Place(here.station, line)
        ways = board.ways(still).onward
        backwards = [step for step in ways if step in came_by]
        yield from ((still, shunter) for shunter in _after(board, backwards or ways, lv))
        for first in (step for step in ways if step not in came_by):
            opposite = board.ways(Place(here.station, line, first.station)).onward
            for distance in range(1, lv + 1):
                rebounds = (
                    _after(board, opposite, lv - distance) if distance < lv else [here if line == here.line else still]
                )
                yield from ((victim, shunter) for victim in _after(board, [first], distance) for shunter in rebounds)


def _is(place: Place, spot: Spot) -> bool:
    return place.station == spot.station and spot.line in (None, place.line)


@hookimpl
def replace_action(turn: Turn, action: Action) -> bool | None:
    if not (rebound := action.choice("rebounding")):
        return None
    outcomes = list(_outcomes(turn, check_shunter(turn, action["pieces"])))
    if MC in (action["spot"].station, rebound["spot"].station):
        raise turn.illegal("2.2.5/terms", "Neither Piece may finish on MC.")
    for victim, shunter in outcomes:
        if _is(victim, action["spot"]) and _is(shunter, rebound["spot"]):
            check_same_bank(turn, shunter)
            turn.displace(str(turn.piece), shunter, "2.2.5", "rebounds to")
            finish_shunt(turn, action["pieces"], victim)
            return True
    fitting = dict.fromkeys(str(shunter) for victim, shunter in outcomes if _is(victim, action["spot"]))
    hint = f"With that Shunt, rebound to {listed(fitting, 'or')}." if fitting else ""
    message = f"The two must end {turn.player.lv} apart on one Line, and the victim not back the way the shunter came."
    raise turn.illegal("2.2.5", message, hint)
