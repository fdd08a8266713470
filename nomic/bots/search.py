"""The search: each likely Play, the replies to it, and the Actions that would spoil the best reply.

Actions are chosen by the worth of the position that they lead to, so any that pays is played.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from nomic import Game
from nomic.bots.estimate import runner, turns_left
from nomic.bots.evaluation import WON, stations_of, worth
from nomic.bots.ideas import Idea, ideas
from nomic.plugin import Prospect, State
from nomic.vanilla import DRONE, in_spoon, token_stacks
from nomic.vanilla.cascade import Cascade
from nomic.vanilla.drone import STICK
from nomic.vanilla.manoeuvres import Progress

# Effort: positions in all, Moves of one's own and of a reply, Plays looked ahead, and Actions added and looked into.
_POSITIONS = 400
_MOVES = 4
_REPLIES = 2
_AHEAD = 3
_EXTRAS = 3
_LOOKED_INTO = 3
_FILLINGS = 24
_SPOILERS = 6
_CHECKED = 10
# The least gain, in Turns, for which an Action is played; and the most by which chance may sway a choice.
_GAIN = 0.03
_WHIM = 0.1
_SPOILING = 0.5
_CLOSE = 3.5
_ALWAYS_PLAYED = ("token-running", "denying", "unspoon", "terminating-cascade")
_NEVER_TRIED = ("applauding", "taking-a-bow", "giving-tokens", "game-time", "discarding", "opening-mc")


class Line(NamedTuple):
    """A legal Play, the Game after it, the replies that are expected, and the worth of where they lead."""

    play: str
    after: Game
    value: float
    replies: tuple[str, ...] = ()


def side_of(state: State, player: str, allies: Sequence[str]) -> frozenset[str]:
    """A Player and eir allies. The Drone is with whoever holds its Stick."""
    holder = next((name for name, each in state.players.items() if STICK in each.possessions), None)
    side = {player, *allies} - {DRONE}
    if holder and (player == DRONE or holder in side):
        side |= {holder, DRONE}
    return frozenset(side)


def _is_close(state: State, player: str) -> bool:
    """Whether a Player might win at once by some way that the estimate overlooks."""
    racing = None if player == DRONE else runner(state, player)
    return racing is not None and (racing.needs <= 1 or turns_left(state.board, racing) < _CLOSE)


def _has_company(after: Game) -> bool:
    """Whether the Piece that has just moved shares its Station."""
    route = after.turns[-1].route
    places = [piece.place for piece in after.state.pieces.values() if piece.place]
    return bool(route) and sum(place.station == route[-1] for place in places) > 1


def _is_worth_asking(after: Game, id: str) -> bool:
    """False where an Action is plainly not open after the last Play, or of no use. Asking the referee takes longer."""
    state: State = after.state
    player = state.players[after.turns[-1].player]
    stations = stations_of(state, [player.name, None])
    at_terminus = not state.board.termini.isdisjoint(stations)
    others = [each for each in state.players.values() if each is not player]
    if id == "token-running":
        return at_terminus
    if id == "token-on":
        return bool(token_stacks(state))
    if id == "speed-limit":
        lines = {piece.place.line for piece in state.pieces.values() if piece.place and piece.owner != player.name}
        return any(state.board.serves(line, station) for line in lines for station in stations)
    if id == "electroplating":
        return player.charge >= state.rules.value("electroplating.charge", int)
    if id == "unspoon":
        return in_spoon(player)
    if id == "terminating-cascade":
        return state.get(Cascade).running
    if id == "denying":
        return any(len(each.get(Progress).trail) > (0 if at_terminus else 2) for each in others)
    cost = state.rules.actions[id].cost
    # A Variant may take something off a cost, but seldom more than one Token.
    return max(player.tokens.counts) >= cost.plastic and cost.tokens.less(player.tokens).total <= 1


class Search:
    """One Turn's thinking for one Player."""

    def __init__(self, game: Game, player: str, prospect: Prospect) -> None:
        self.game, self.player, self.prospect = game, player, prospect
        self.side = side_of(game.state, player, prospect.allies)
        self.positions = 0
        rows = game.state.rules.actions
        later = [id for id, row in rows.items() if row.phase != "pre" and not row.lost and id not in _NEVER_TRIED]
        self.earning = [id for id in later if rows[id].gain["Go"] or id in _ALWAYS_PLAYED]
        self.targeting = [id for id in later if rows[id].targets]
        self.extras = [id for id in later if id not in self.earning]

    def best(self, chance: Random) -> Line | None:
        moves = self._moves(self.game, self.player, self.prospect, self.side, _MOVES, leaps=True)
        lines = [self._answered(line) for line in moves]
        lines.sort(key=lambda line: -line.value - chance.uniform(0, _WHIM))
        best = None
        for line in lines:
            if best and best.value > -WON / 2 and (best.value >= line.value - _WHIM or self._spent()):
                break
            line = self._improved(line)
            if not best or line.value > best.value:
                best = line
        return best

    def _spent(self) -> bool:
        return self.positions > _POSITIONS

    def _moves(
        self, game: Game, player: str, prospect: Prospect, side: frozenset[str], most: int, leaps: bool = False
    ) -> Iterator[Line]:
        """The most promising legal Moves, each with the Actions that pay at once."""
        found: set[object] = set()
        for idea in islice(ideas(game, player, prospect, side, leaps), most + _CHECKED * (3 if leaps else 1)):
            key = idea.place and (idea.place[:3], idea.lv)
            if key in found or not (line := self._made_legal(game, prospect, idea, side)):
                continue
            found.add(key)
            yield line if line.after.state.winners else self._earned(game, line, side, _FILLINGS if leaps else 3)
            if len(found) == most or line.after.state.winners:
                return

    def _made_legal(self, game: Game, prospect: Prospect, idea: Idea, side: frozenset[str]) -> Line | None:
        """The idea as a Play, with whatever gets it past a Loop or a Cascade."""
        for first, last in ("", ""), ("[Sidestep]", ""), ("", "[Terminating Cascade]"), ("[Gold to Blue]", ""):
            self.positions += 1
            if verdict := game.check(play := idea.play(prospect, first, last), explain=False):
                after = game.play(play)
                return Line(play, after, worth(after.state, side))
            if not (first or last) and verdict.problems[0].rule not in ("1.8.1", "1.8.2"):
                break
        return None

    def _longer(self, game: Game, line: Line, id: str, side: frozenset[str], most: int = _FILLINGS) -> list[Line]:
        """The Play with one more Action, in so many ways at most, best first."""
        if not _is_worth_asking(line.after, id):
            return []
        options = game.legal_actions(line.play, [id], every=False)
        self.positions += 1 + len(options)
        if id in self.targeting:
            options = [option for option in options if "Go" in option.gain] or options
        games = [(option.play, game.play(option)) for option in options[:: len(options) // (most + 1) + 1]]
        lines = [Line(play, after, worth(after.state, side)) for play, after in games]
        return sorted(lines, key=lambda each: -each.value)

    def _earned(self, game: Game, line: Line, side: frozenset[str], most: int) -> Line:
        for id in self.earning + self.targeting * _has_company(line.after):
            for longer in self._longer(game, line, id, side, most)[:1]:
                if longer.value > line.value + _GAIN or id in _ALWAYS_PLAYED:
                    line = longer
        return line

    def _answered(self, line: Line, warily: bool = False) -> Line:
        """The Line with the others' best replies. To look `warily` is to ask the referee for their wins too."""
        game, replies = line.after, list[str]()
        while len(replies) < _AHEAD and not game.state.winners and game.state.to_play not in (None, self.player):
            if not (reply := self._reply(game, game.state.to_play, warily)):
                break
            game = reply.after
            replies.append(reply.play)
        value = worth(game.state, self.side)
        if game.state.winners:
            # Of two Lines that end alike, the one that stood better is likelier to end well.
            value += worth(line.after.state, self.side)
        return Line(line.play, line.after, value, tuple(replies))

    def _reply(self, game: Game, player: str, warily: bool) -> Line | None:
        if not (prospects := game.prospects(player)):
            return None
        side = side_of(game.state, player, prospects[0].allies)
        lines = self._moves(game, player, prospects[0], side, 1 if player in self.side or not warily else _REPLIES)
        best = max(lines, key=lambda line: line.value, default=None)
        if warily and player not in self.side and _is_close(game.state, player) and not (best and best.value == WON):
            self.positions += _CHECKED
            if win := game.winning_play(player):
                return Line(win.play, game.play(win), WON)
        return best

    def _spoils(self, game: Game, replies: Sequence[str]) -> bool:
        for play in replies:
            self.positions += 1
            if not game.check(play, explain=False):
                return True
            game = game.play(play)
        return False

    def _improved(self, line: Line) -> Line:
        """The Line with the further Actions that gain something, or that spoil the expected replies."""
        line, ids = self._answered(line, warily=True), self.extras
        for _ in range(_EXTRAS):
            if line.after.state.winners or (self._spent() and line.value > -WON / 2) or self.positions > 3 * _POSITIONS:
                break
            standing = worth(line.after.state, self.side)
            hopes: list[tuple[float, str, Line]] = []
            for id in ids:
                for longer in self._longer(self.game, line, id, self.side)[:_SPOILERS]:
                    gain = longer.value - standing
                    if gain > _GAIN or (self._may_spoil(line, longer) and self._spoils(longer.after, line.replies)):
                        hopes.append((gain if gain > _GAIN else gain + _SPOILING, id, longer))
                        break
            hopes.sort(key=lambda hope: -hope[0])
            tried = [self._answered(longer) for _, _, longer in hopes[:_LOOKED_INTO]]
            best = line
            for each in sorted(tried, key=lambda each: -each.value):
                if each.value > best.value + _GAIN:
                    each = self._answered(each, warily=True)
                    best = each if each.value > best.value + _GAIN else best
            if best is line:
                break
            line, ids = best, [id for _, id, _ in hopes]
        return line

    @staticmethod
    def _may_spoil(line: Line, longer: Line) -> bool:
        """An Action that changes only what its Player holds seldom stops a reply, unless that takes something."""
        before, after = line.after.state, longer.after.state
        taking = any(", taking" in reply for reply in line.replies)
        return bool(taking or before.slices != after.slices or before.pieces != after.pieces)
