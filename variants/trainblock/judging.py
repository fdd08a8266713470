"""Judge a move, and tell what a legal one did."""

from collections.abc import Iterator

from nomic.plugin import Event, Outcome, Refusal, Ruleset, Verdict, counted

from . import doubtful_marks
from .board import Board
from .journeys import Journey, journey_between
from .objections import Objections
from .position import Position, other
from .reading import Move
from .wording import by_line, hemmed_in


def judge(rules: Ruleset, position: Position, board: Board, move: Move, allowed: bool) -> tuple[Position, Verdict]:
    network = board.network
    target = network.numbers[move.station]
    problems = Objections(rules, position, board, move).problems()
    if problems and (not allowed or board.is_lost()):
        raise Refusal(Outcome.ILLEGAL, *problems)
    if position.at.get(other(move.side)) == move.station:
        mover, rival = position.called(move.side), position.called(other(move.side))
        message = f"{rival} is at {move.station}, so not even @allow can put {mover} there."
        raise rules.illegal("TB1/allow", message, span=move.station_span)
    after = position.after(move.side, move.station, move.player)
    following = Board.of(after, board.most_connections)
    journey = () if problems or board.own is None else journey_between(board, board.own, target)
    route = [station for connection in journey for station in connection.stations[:-1]] + [target]
    remarks = [f"Allowed in spite of rule {problem.rule}: {problem.message}" for problem in problems]
    remarks += (
        doubtful_marks.about_ending(after, following) if allowed else doubtful_marks.about_move(position, board, target)
    )
    if move.via:
        remarks.append(f"The way via {move.via} was not checked: any open journey will do (TB4).")
    return after, Verdict(
        player=move.side,
        reading=str(move),
        route=tuple(network.names[station] for station in route),
        notes=move.notes,
        events=tuple(_events(after, following, journey)),
        remarks=tuple(remarks),
    )


def _events(after: Position, board: Board, journey: Journey) -> Iterator[Event]:
    mover = after.called(other(after.turn))
    for connection in journey:
        yield Event(by_line(board.network, connection), "TB4")
    yield Event(f"{mover} now blocks {counted(board.blocked.bit_count(), 'station')}", "TB9")
    if board.is_lost():
        yield Event(hemmed_in(after, board).removesuffix("."), "TB10")
        yield Event(f"{mover} wins", "TB10")
