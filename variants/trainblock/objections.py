"""Why a move is not legal: the clause in the way, the facts, and what would work."""

from collections.abc import Iterator

from attrs import evolve, frozen

from nomic.plugin import Problem, Ruleset, listed

from . import doubtful_marks
from .board import Board
from .journeys import connection_between, fence, journey_between, reach, reach_by_colours
from .network import members
from .position import Position, other
from .reading import Move
from .wording import by_line, hemmed_in, ways


def team_problems(rules: Ruleset, position: Position, move: Move) -> Iterator[Problem]:
    side, player, span = move.side, move.player, move.player_span
    hint = f"Someone else must make this move for {side}."
    if position.teams.get(player, side) != side:
        if player in position.listed:
            yield rules.problem("TBM/listed", f"{player} is listed for {other(side)}.", hint, span)
        else:
            yield rules.problem("TBM", f"{player} has moved for {other(side)} in this game.", hint, span)
    elif position.no_consecutive and position.last.get(side) == player:
        yield rules.problem("TBM/consecutive", f"{player} made {side}'s last move.", hint, span)


@frozen
class Objections:
    rules: Ruleset
    position: Position
    board: Board
    move: Move

    @property
    def target(self) -> int:
        return self.board.network.numbers[self.move.station]

    @property
    def mover(self) -> str:
        return self.position.called(self.move.side)

    @property
    def rival(self) -> str:
        return self.position.called(other(self.move.side))

    def problems(self) -> list[Problem]:
        """Empty if the move is legal."""
        rules, position, board, move = self.rules, self.position, self.board, self.move
        if board.is_lost():
            winner = position.called(other(position.turn))
            message = f"The game is over, and {winner} has won. {hemmed_in(position, board)}"
            return [rules.problem("TB10", message, " ".join(doubtful_marks.about_ending(position, board)))]
        if move.side != position.turn:
            hint = f"{self.mover} moves again once {self.rival} has."
            return [rules.problem("TB8", f"It is {self.rival}'s turn.", hint, move.side_span)]
        found = list(team_problems(rules, position, move))
        if not board.allows(self.target):
            first, *rest = self._to_opening() if board.own is None else self._to_move(board.own)
            hints = [first.hint, self._instead(), *doubtful_marks.about_move(position, board, self.target)]
            first = evolve(first, hint=" ".join(filter(None, hints)))
            found += [evolve(problem, span=move.station_span) for problem in (first, *rest)]
        return found

    def _instead(self) -> str:
        stations, moves = self.board.network.stations, list(members(self.board.moves()))
        wanted = stations[self.target]
        # In London a degree of longitude is 0.62 of one of latitude.
        moves.sort(key=lambda n: abs(complex(stations[n].lat - wanted.lat, 0.62 * (stations[n].lon - wanted.lon))))
        nearest = listed((stations[number].name for number in moves[:3]), "or")
        if len(moves) <= 3:
            return f"{self.mover} can go only to {nearest}."
        return f"Of {len(moves)} legal moves, the nearest go to {nearest}."

    def _link(self, start: int) -> str:
        network = self.board.network
        return by_line(network, connection_between(network, start, self.target))

    def _to_opening(self) -> Iterator[Problem]:
        rules, board, side, name = self.rules, self.board, self.move.side, self.move.station
        if board.interchanges >> self.target & 1:
            yield rules.problem(
                "TB6" if side == "A" else "TB7", f"{name} is an interchange, and {self.mover} must open at a stop."
            )
        if board.opponent == self.target:
            yield rules.problem("TB7/either" if side == "A" else "TB7/same", f"{self.rival} is at {name}.")
            return
        if board.opponent is not None and board.blocked >> self.target & 1:
            message = f"{name} has a connection to {self.rival}'s station: {self._link(board.opponent)}."
            yield rules.problem("TB7/either" if side == "A" else "TB7", message)
        yield from self._to_return()

    def _to_return(self) -> Iterator[Problem]:
        name = self.move.station
        if name in self.position.visited:
            yield self.rules.problem("TB8a", f"{name} has been moved to already.")
        elif name in self.position.opened:
            yield self.rules.problem("TB8a/openings", f"A side has started from {name}, which counts as a move to it.")

    def _to_move(self, own: int) -> Iterator[Problem]:
        rules, board, name = self.rules, self.board, self.move.station
        yield from self._to_return()
        if self.target == own:
            return
        connected = board.network.connected[own] >> self.target & 1
        if connected:
            yield rules.problem("TB8b", f"{name} has a connection to {self.mover}'s station: {self._link(own)}.")
        if board.opponent == self.target:
            yield rules.problem("TB8c/end", f"{name} is blocked: {self.rival} is there.")
        elif board.opponent is not None and board.blocked >> self.target & 1:
            message = f"{name} is blocked, by its connection to {self.rival}'s station: {self._link(board.opponent)}."
            yield rules.problem("TB8c/end", message)
        elif not connected and name not in self.position.used:
            yield self._to_journey(own)

    def _to_journey(self, own: int) -> Problem:
        rules, board, target, network = self.rules, self.board, self.target, self.board.network
        between = f"from {network.names[own]} to {self.move.station}"
        if (most := board.most_connections) and (journey := journey_between(board, own, target)):
            message = f"The shortest open journey {between} needs {len(journey)} connections, and the limit is {most}: "
            same_colour = reach_by_colours(board, own, most) >> target & 1
            return rules.problem("TB5'/count" if same_colour else "TB5'", f"{message}{ways(network, journey)}.")
        stops = network.named(reach(board, own) & reach(board, target))
        hint = f"Both ends can reach {listed(stops, most=3)}, but a journey cannot change or reverse at a stop."
        hint = hint if stops else ""
        if not reach(board._replace(opponent=None), own) >> target & 1:
            return rules.problem("TB8c", f"The lines in this game give no journey {between}, blocked or not.", hint)
        cut = network.named(min(fence(board, own), fence(board, target), key=int.bit_count))
        opponent = other(self.move.side)
        message = f"Every journey {between} runs into {listed(cut, 'or')}, which {self.rival} blocks"
        return rules.problem("TB8c", f"{message} from {self.position.at[opponent]}.", hint)
