"""How many Turns a Player is from a win, if left alone: so many Termini for Gold, and then MC."""

from functools import lru_cache
from typing import NamedTuple

from nomic.bots.navigation import Remaining, turns_needed, ways_on
from nomic.plugin import Map, Place, Prospect, Ruleset, State, Tokens
from nomic.vanilla import DRONE, MC, effects, home_owners, mc_is_open
from nomic.vanilla.eating import Meal
from nomic.vanilla.knip import KNIP
from nomic.vanilla.tokens import Runs
from nomic.vanilla.velocity import SpeedLimits

LV_STEP = 3
MOST_CHANGES = 3
_LONGEST_MOVE = 15
_FAR = 30.0
# A tour is worked out for so many Gold, by way of so many of the nearest Termini at each stage.
_PLANNED = 3
_NEAREST = 3
_TURNS_A_GOLD = 3.5
_LAST_LEG = 2.5


class Runner(NamedTuple):
    """What decides a Player's pace. E `needs` so much more Gold, and may still run Tokens at `termini`.

    `changes` are the Line Changes that e can make next Turn, and `meals` each Edible Possession with the LV that it
    adds. `plating` is the Charge that makes a Gold.
    """

    place: Place | None
    lv: int
    limit: int
    changes: int
    blacks: int
    meals: tuple[tuple[str, int], ...]
    needs: int
    charge: int
    plating: int
    termini: frozenset[str]


def _find_meals(rules: Ruleset) -> dict[str, int]:
    return {
        rules.value(f"{key}.name", str): rules.value(f"{key}.price", Tokens).total
        for key in rules.members("possession")
        if f"{key}.price" in rules.figures and "Edible" in rules.value(f"{key}.qualities", tuple)
    }


def runner(state: State, name: str) -> Runner | None:
    """None for a Player who has no one Piece to move."""
    piece = state.pieces.get(name) or next((each for each in state.pieces.values() if not each.owner), None)
    if not piece:
        return None
    player, rules = state.players[name], state.rules
    lv = max(0, player.lv - player.get(Meal).lv)
    place = piece.place if player.started else None
    if place and (not lv or name in piece.free_for):
        place = Place(place.station, place.line)
    limit = state.get(SpeedLimits).by_line.get(place.line if place else "", rules.value("speed-limit.start", int))
    blacks, meals = player.tokens["Bk"], rules.derived(_find_meals)
    in_knip = KNIP in effects(state) and "Bk" in rules.value("knip.bars", tuple)
    price = 0 if mc_is_open(state) else rules.actions["opening-mc"].cost.tokens["Go"]
    closed = {home for home, owner in home_owners(state).items() if owner != name}
    closed.update(player.get(Runs).stations, rules.value("token-running.excluded", tuple))
    can_plate = "electroplating" in rules.actions and "1.19.1" not in rules.suspended
    return Runner(
        place,
        lv,
        limit,
        0 if in_knip else min(blacks, MOST_CHANGES),
        min(blacks, 2 * MOST_CHANGES),
        tuple((each, meals[each]) for each in dict.fromkeys(player.possessions) if each in meals),
        max(0, price - player.tokens["Go"]),
        player.charge,
        rules.value("electroplating.charge", int) if can_plate else 0,
        state.board.termini - closed,
    )


def turns_to_win(state: State, name: str) -> float | None:
    """The estimate for a Player, or None for one who does not race to MC with one Piece."""
    if name in state.winners:
        return 0.0
    racing = None if name == DRONE or state.winners else runner(state, name)
    return turns_left(state.board, racing) if racing else None


def arrived(board: Map, racing: Runner, place: Place, lv: int, charging: bool) -> Runner:
    """The Runner after a Move to this Place, with the Gold that e can earn there."""
    needs, charge, termini = racing.needs, racing.charge, racing.termini
    if charging and racing.place:
        charge = max(0, charge + board.stations[place.station].current - board.stations[racing.place.station].current)
    if place.station in termini:
        needs, termini = needs - 1, termini - {place.station}
    if 0 < racing.plating <= charge:
        needs, charge = needs - 1, charge - racing.plating
    changes = min(racing.blacks, MOST_CHANGES)
    return Runner(
        place, lv, racing.limit, changes, racing.blacks, racing.meals, max(0, needs), charge, racing.plating, termini
    )


@lru_cache(maxsize=1 << 15)
def turns_left(board: Map, racing: Runner) -> float:
    if not racing.place:
        # A first Move may go anywhere, and some Termini are close together.
        return _LAST_LEG + max(1, racing.needs) * (_TURNS_A_GOLD if racing.needs > _PLANNED else 1)
    if not racing.needs:
        return _leg(board, racing, MC)[0]
    distance = board.distances(racing.place.station)
    if not (near := _nearest(board, racing.place.station, racing.termini)):
        return _LAST_LEG + (racing.needs + 1) * _TURNS_A_GOLD
    if racing.needs > _PLANNED:
        # The next leg counts for less than its Gold, however long it is, so that running Tokens is always a gain.
        leg = min(_leg(board, racing, terminus)[0] for terminus in near)
        return _LAST_LEG + leg / 2 + racing.needs * _TURNS_A_GOLD
    best = 10 * _FAR
    for terminus in near:
        turns, lv = _leg(board, racing, terminus) if distance[terminus] else (1.0, racing.lv)
        if turns + 1 < best:
            there = arrived(board, racing, Place(terminus, board.open_lines(terminus)[0]), lv, charging=True)
            # Later legs are reckoned roughly, so that many tours share them.
            there = there._replace(changes=2, blacks=3, meals=(), charge=there.charge // 10 * 10, limit=10)
            best = min(best, turns + turns_left(board, there))
    return best


@lru_cache(maxsize=1 << 12)
def _nearest(board: Map, station: str, termini: frozenset[str]) -> list[str]:
    distance, from_mc = board.distances(station), board.distances(MC)
    return sorted(termini, key=lambda name: (2 * distance[name] + from_mc[name], name))[:_NEAREST]


def _leg(board: Map, racing: Runner, goal: str) -> tuple[float, int]:
    """The Turns that it takes to stop at a Station, and the LV there."""
    assert racing.place
    ways, moves = _approaches(board, goal)
    place = racing.place if racing.place in ways else Place(*racing.place[:2])
    speeds = [racing.lv, *(racing.lv + rise for _, rise in racing.meals)]
    for length, changes in moves.get(place, ()):
        if changes <= racing.changes:
            for lv in speeds:
                if lv - LV_STEP <= length <= max(lv, min(lv + LV_STEP, racing.limit)):
                    return 1 + 0.05 * changes, min(length, racing.lv + LV_STEP)
    if not (way := ways.get(place)):
        return _FAR, 0
    if board.distances(goal)[place.station] == 1:
        return 1.0, 0
    stations = max(way.stations - max(speeds) + racing.lv, 1)
    turns = max(turns_needed(Remaining(goal, stations, 0.0), racing.lv), 2 + 0.03 * stations)
    # A change of Line is little bother to a Player who has the Black for it.
    bother = way.bother * (0.4 if racing.blacks > 2 else 1.3 - 0.3 * racing.blacks)
    return turns + bother, min(racing.limit, racing.lv + 2 * LV_STEP, (way.stations + 3) // 2)


@lru_cache(maxsize=8)
def _steps_into(board: Map) -> dict[Place, list[tuple[Place, int, bool]]]:
    """For each step, the Places that it is taken from, with the Line Changes and whether it must be a Move's first."""
    still = [Place(station, line) for station in board.stations for line in board.lines_at(station)]
    moving = {step for place in still for step in board.ways(place).onward + board.ways(place).changes}
    barred = board.construction | board.wrong_way
    into: dict[Place, list[tuple[Place, int, bool]]] = {}
    for place in sorted(moving) + still:
        ways = board.ways(place)
        turning = not ways.buffers
        for steps, changes, first in (
            (ways.onward, 0, False),
            (ways.back, int(turning), turning),
            (ways.changes, 1, False),
        ):
            for step in steps:
                if step not in barred:
                    into.setdefault(step, []).append((place, changes, first or not place.came_from))
    return into


@lru_cache(maxsize=128)
def _approaches(board: Map, goal: str) -> tuple[dict[Place, Remaining], dict[Place, list[tuple[int, int]]]]:
    """From each Place: the best way to a Station, and the length and Line Changes of each Move that ends there."""
    into = _steps_into(board)
    moves: dict[Place, list[tuple[int, int]]] = {}
    layer = {step: 0 for step in into if step.station == goal}
    for length in range(1, _LONGEST_MOVE + 1):
        starts: dict[Place, int] = {}
        earlier: dict[Place, int] = {}
        for step, changes in layer.items():
            for place, extra, first in into.get(step, ()):
                if (total := changes + extra) < starts.get(place, MOST_CHANGES + 1):
                    starts[place] = total
                if not first and total < earlier.get(place, MOST_CHANGES + 1):
                    earlier[place] = total
        for place, changes in starts.items():
            moves.setdefault(place, []).append((length, changes))
        layer = earlier
    for each in moves.values():
        each.sort(key=lambda move: (move[1], -move[0]))
    return ways_on(board, bare_prospect(None, (goal,), board.construction | board.wrong_way), frozenset()), moves


def bare_prospect(start: Place | None, goals: tuple[str, ...], barred: frozenset[Place]) -> Prospect:
    """Just what navigation asks of a Prospect."""
    return Prospect("", start, 0, goals, "", frozenset(), barred, str, ())
