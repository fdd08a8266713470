"""How many Turns a Player is from a win, if left alone: so many Termini for Gold, and then MC."""

from functools import lru_cache
from typing import NamedTuple

from nomic.advice.steering import change_row, lv_step
from nomic.bots.navigation import TURNING_ROUND, Remaining, steps_into, turns_needed, ways_on
from nomic.plugin import Map, Place, Ruleset, State, Tokens
from nomic.vanilla import DRONE, effects, home_owners, mc_is_open
from nomic.vanilla.eating import Meal
from nomic.vanilla.knip import KNIP
from nomic.vanilla.tokens import Runs
from nomic.vanilla.velocity import SpeedLimits

# No more Line Changes than this are thought of for one Move.
MOST_CHANGES = 3
_LONGEST_MOVE = 15
_FAR = 30.0
# A tour is worked out for so many Gold, by way of so many of the nearest Termini at each stage.
_PLANNED = 3
_NEAREST = 3
_TURNS_A_GOLD = 3.5
_LAST_LEG = 2.5


class Runner(NamedTuple):
    """What decides the pace of a Player, who `needs` so much more Gold, and may still run Tokens at `termini`.

    `changes` are the Line Changes that they can make next Turn, and `meals` each Edible Possession with the LV that it
    adds. `plating` is the Charge that makes a Gold, and `step` the most by which LV changes in a Turn.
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
    step: int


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
        0 if in_knip else min(blacks, MOST_CHANGES, change_row(rules).repeats),
        min(blacks, 2 * MOST_CHANGES),
        tuple((each, meals[each]) for each in dict.fromkeys(player.possessions) if each in meals),
        max(0, price - player.tokens["Go"]),
        player.charge,
        rules.value("electroplating.charge", int) if can_plate else 0,
        state.board.termini - closed,
        rules.derived(lv_step),
    )


def turns_to_win(state: State, name: str) -> float | None:
    """The estimate for a Player, or None for one who does not race to MC with one Piece."""
    if name in state.winners:
        return 0.0
    racing = None if name == DRONE or state.winners else runner(state, name)
    return turns_left(state.board, racing) if racing else None


def arrived(board: Map, racing: Runner, place: Place, lv: int, charging: bool) -> Runner:
    """The Runner after a Move to this Place, with the Gold that they can earn there."""
    needs, charge, termini = racing.needs, racing.charge, racing.termini
    if charging and racing.place:
        charge = max(0, charge + board.stations[place.station].current - board.stations[racing.place.station].current)
    if place.station in termini:
        needs, termini = needs - 1, termini - {place.station}
    if 0 < racing.plating <= charge:
        needs, charge = needs - 1, charge - racing.plating
    changes = min(racing.blacks, MOST_CHANGES)
    limit, blacks, meals, plating = racing.limit, racing.blacks, racing.meals, racing.plating
    return Runner(place, lv, limit, changes, blacks, meals, max(0, needs), charge, plating, termini, racing.step)


@lru_cache(maxsize=1 << 15)
def turns_left(board: Map, racing: Runner) -> float:
    if not racing.place:
        # A first Move may go anywhere, and some Termini are close together.
        return _LAST_LEG + max(1, racing.needs) * (_TURNS_A_GOLD if racing.needs > _PLANNED else 1)
    if not racing.needs:
        return _leg(board, racing, board.goal)[0]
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
    distance, from_mc = board.distances(station), board.distances(board.goal)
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
                if lv - racing.step <= length <= max(lv, min(lv + racing.step, racing.limit)):
                    return 1 + 0.05 * changes, min(length, racing.lv + racing.step)
    if not (way := ways.get(place)):
        return _FAR, 0
    if board.distances(goal)[place.station] == 1:
        return 1.0, 0
    stations = max(way.stations - max(speeds) + racing.lv, 1)
    turns = max(turns_needed(Remaining(goal, stations, 0.0), racing.lv, racing.step), 2 + 0.03 * stations)
    # A change of Line is little bother to a Player who has the Black for it.
    bother = way.bother * (0.4 if racing.blacks > 2 else 1.3 - 0.3 * racing.blacks)
    return turns + bother, min(racing.limit, racing.lv + 2 * racing.step, (way.stations + 3) // 2)


@lru_cache(maxsize=128)
def _approaches(board: Map, goal: str) -> tuple[dict[Place, Remaining], dict[Place, list[tuple[int, int]]]]:
    """From each Place: the best way to a Station, and the length and Line Changes of each Move that ends there."""
    into, barred = steps_into(board), board.construction | board.wrong_way
    moves: dict[Place, list[tuple[int, int]]] = {}
    layer = {step: 0 for step in into if step.station == goal}
    for length in range(1, _LONGEST_MOVE + 1):
        starts: dict[Place, int] = {}
        earlier: dict[Place, int] = {}
        for step, changes in layer.items():
            if step in barred:
                continue
            for place, bother in into.get(step, ()):
                first = bother == TURNING_ROUND or not place.came_from
                if (total := changes + (1 if bother else 0)) < starts.get(place, MOST_CHANGES + 1):
                    starts[place] = total
                if not first and total < earlier.get(place, MOST_CHANGES + 1):
                    earlier[place] = total
        for place, changes in starts.items():
            moves.setdefault(place, []).append((length, changes))
        layer = earlier
    for each in moves.values():
        each.sort(key=lambda move: (move[1], -move[0]))
    return ways_on(board, (goal,), barred), moves
