"""What a position is worth to one side, in Turns: its lead in the race, and what it has in hand."""

from collections.abc import Collection

from nomic.bots.estimate import turns_to_win
from nomic.plugin import Player, State
from nomic.vanilla import DRONE, in_spoon
from nomic.vanilla.drone import STICK

WON = 1000.0
# Each kind of Token's worth, and how many of them are of use.
_TOKENS = {"Bk": (0.08, 6), "Re": (0.08, 3), "Bu": (0.05, 5), "Br": (0.01, 10), "Si": (0.03, 2), "Go": (0.1, 30)}
_POSSESSIONS = {"Money Belt": 0.5, STICK: 1.0}
_SPOON = 2.0
# A rival's loss counts for less than one's own gain, so that the race goes on.
_SPITE = 0.8
_DRONE_PER_STATION = 0.03


def worth(state: State, side: Collection[str]) -> float:
    if state.winners:
        return WON if state.winners[0] in side else -WON
    racing = {name: _standing(state, each) for name, each in state.players.items() if each.active and name != DRONE}
    own = max((value for name, value in racing.items() if name in side), default=0.0)
    rivals = [name for name in racing if name not in side]
    value = own - _SPITE * max((racing[name] for name in rivals), default=0.0)
    if DRONE in side and DRONE in state.pieces and (drone := state.pieces[DRONE].place):
        distance = state.board.distances(drone.station)
        value -= _DRONE_PER_STATION * min((distance[each] for each in stations_of(state, rivals)), default=0)
        value += _in_hand(state.players[DRONE]) / 2
    return value


def stations_of(state: State, players: Collection[str | None]) -> list[str]:
    return [piece.place.station for piece in state.pieces.values() if piece.place and piece.owner in players]


def _standing(state: State, player: Player) -> float:
    turns = turns_to_win(state, player.name) or 1.0
    # The last Turns count for most, as there is no time left to make them up.
    return _in_hand(player) - turns + 2 / turns


def _in_hand(player: Player) -> float:
    tokens = sum(each * min(player.tokens[kind], most) for kind, (each, most) in _TOKENS.items())
    possessions = sum(each for name, each in _POSSESSIONS.items() if name in player.possessions)
    return tokens + possessions - _SPOON * in_spoon(player)
