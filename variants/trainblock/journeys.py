"""One journey to show, or what stands in the way of any."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from .board import Board, spreading, union
from .network import Network, set_of, stretches_of


class Connection(NamedTuple):
    line: str
    stations: tuple[int, ...]


Journey = tuple[Connection, ...]


def _length(journey: Journey) -> int:
    return sum(len(connection.stations) for connection in journey)


def _connections(network: Network, start: int, ends: int, barred: int) -> Iterator[Connection]:
    for route in network.routes_at[start]:
        if route.served & ends:
            at = route.stations.index(start)
            for ahead in route.stations[at:], route.stations[at::-1]:
                for count, station in enumerate(ahead[1:], 2):
                    if barred >> station & 1:
                        break
                    if ends >> station & 1:
                        yield Connection(route.line, ahead[:count])


def connection_between(network: Network, start: int, end: int) -> Connection:
    """The shortest connection between two stations that have one."""
    return min(_connections(network, start, 1 << end, 0), key=lambda connection: len(connection.stations))


def journey_between(board: Board, start: int, end: int) -> Journey:
    """The open journey with fewest connections and then fewest stations, however long. It is empty if there is none."""
    goals = [1 << end]
    for near in board._replace(most_connections=None).spread(end):
        if near >> start & 1:
            break
        goals.append(near & board.interchanges)
    else:
        return ()
    best: dict[int, Journey] = {start: ()}
    for goal in reversed(goals):
        so_far, best = best, {}
        for station, journey in so_far.items():
            for connection in _connections(board.network, station, goal, board.barred()):
                longer, change = (*journey, connection), connection.stations[-1]
                if change not in best or _length(longer) < _length(best[change]):
                    best[change] = longer
    return best[end]


def reach(board: Board, start: int) -> int:
    """Where open journeys of any length lead."""
    return union(board._replace(most_connections=None).spread(start))


def fence(board: Board, start: int) -> int:
    """The blocked stations that journeys from here run into."""
    changes, barred = reach(board, start) & board.interchanges | 1 << start, board.barred()
    met: list[int] = []
    for route in board.network.routes:
        if route.served & changes and route.served & barred:
            runs = [list(run) for _, run in groupby(route.stations, lambda station: barred >> station & 1)]
            for one, following in pairwise(runs):
                if set_of(one) & changes:
                    met.append(following[0])
                elif set_of(following) & changes:
                    met.append(one[-1])
    return set_of(met) & barred


def reach_by_colours(board: Board, start: int, colours: int) -> int:
    """Where so many lines would lead, if changing within one colour were free."""
    by_line = groupby(board.network.routes, lambda route: route.line)
    lines = [stretches_of(routes, board.barred()) for _, routes in by_line]
    reached = 0
    for _ in range(colours):
        changes = reached & board.interchanges | 1 << start
        reached = union(union(spreading(stretches, changes, board.interchanges)) for stretches in lines)
    return reached
