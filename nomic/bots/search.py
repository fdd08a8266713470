"""The search: each likely Play, the replies to it, and the Actions that would spoil the best reply.

Actions are chosen by the worth of the position that they lead to, so any that pays is played.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from nomic import Game, Verdict
from nomic.bots.estimate import runner, turns_left
from nomic.bots.evaluation import WON, stations_of, worth
from nomic.bots.ideas import ideas
from nomic.bots.moves import made_legal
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


class Plan(NamedTuple):
    """A legal Play, the Game after it, the replies that are expected, and the worth of where they lead.

    The side is `robbed` if a reply takes any of its Tokens.
    """

    play: str
    after: Game
    value: float
    replies: tuple[str, ...] = ()
    robbed: bool = False


def side_of(state: State, player: str, allies: Sequence[str]) -> frozenset[str]:
    """A Player and their allies. The Drone is with whoever holds its Stick."""
    holder = next((name for name, each in state.players.items() if STICK in each.possessions), None)
    side = {player, *allies} - {DRONE}
    if holder and (player == DRONE or holder in side):
        side |= {holder, DRONE}
    return frozenset(side)


def losers(turn: Verdict) -> set[str]:
    """The other Players who lost Tokens by this Turn's Play."""
    return {event.holder for event in turn.events if sum(event.tokens) < 0} - {turn.player}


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

    def __init__(self, game: Game, player: str, prospect: Prospect, only: Collection[str] | None = None) -> None:
        self.game, self.player, self.prospect = game, player, prospect
        self.side = side_of(game.state, player, prospect.allies)
        self.positions = 0
        rows = game.state.rules.actions
        later = [id for id, row in rows.items() if row.phase != "pre" and not row.lost and id not in _NEVER_TRIED]
        if only is not None:
            later = [id for id in later if id in only]
        self.earning = [id for id in later if rows[id].gain["Go"] or id in _ALWAYS_PLAYED]
        self.targeting = [id for id in later if rows[id].targets]
        self.extras = [id for id in later if id not in self.earning]

    def best(self, chance: Random) -> Plan | None:
        moves = self._moves(self.game, self.player, self.prospect, self.side, _MOVES, leaps=True)
        plans = [self._answered(plan) for plan in moves]
        plans.sort(key=lambda plan: -plan.value - chance.uniform(0, _WHIM))
        best = None
        for plan in plans:
            if best and best.value > -WON / 2 and (best.value >= plan.value - _WHIM or self._spent()):
                break
            plan = self._improved(plan)
            if not best or plan.value > best.value:
                best = plan
        return best

    def _spent(self) -> bool:
        return self.positions > _POSITIONS

    def _moves(
        self, game: Game, player: str, prospect: Prospect, side: frozenset[str], most: int, leaps: bool = False
    ) -> Iterator[Plan]:
        """The most promising legal Moves, each with the Actions that pay at once."""
        found: set[object] = set()
        for idea in islice(ideas(game, player, prospect, side, leaps), most + _CHECKED * (3 if leaps else 1)):
            key = idea.place and (idea.place[:3], idea.lv)
            if key in found:
                continue
            self.positions += 1
            if not (play := made_legal(game, prospect, idea)):
                continue
            after = game.suppose(play)
            plan = Plan(play, after, worth(after.state, side))
            found.add(key)
            yield (plan if plan.after.state.winners else self._earned(game, plan, side, _FILLINGS if leaps else 3))
            if len(found) == most or plan.after.state.winners:
                return

    def _longer(self, game: Game, plan: Plan, id: str, side: frozenset[str], most: int = _FILLINGS) -> list[Plan]:
        """The Play with one more Action, in so many ways at most, best first."""
        if not _is_worth_asking(plan.after, id):
            return []
        options = game.legal_actions(plan.play, [id], every=False)
        self.positions += 1 + len(options)
        if id in self.targeting:
            options = [option for option in options if "Go" in option.gained] or options
        games = [(option.play, game.suppose(option)) for option in options[:: len(options) // (most + 1) + 1]]
        plans = [Plan(play, after, worth(after.state, side)) for play, after in games]
        return sorted(plans, key=lambda each: -each.value)

    def _earned(self, game: Game, plan: Plan, side: frozenset[str], most: int) -> Plan:
        ids = self.earning + self.targeting if _has_company(plan.after) else self.earning
        for id in ids:
            for longer in self._longer(game, plan, id, side, most)[:1]:
                if longer.value > plan.value + _GAIN or id in _ALWAYS_PLAYED:
                    plan = longer
        return plan

    def _answered(self, plan: Plan, warily: bool = False) -> Plan:
        """The Plan with the others' best replies. To look `warily` is to ask the referee for their wins too."""
        game, replies = plan.after, list[str]()
        while len(replies) < _AHEAD and not game.state.winners and game.state.to_play not in (None, self.player):
            if not (reply := self._reply(game, game.state.to_play, warily)):
                break
            game = reply.after
            replies.append(reply.play)
        value = worth(game.state, self.side)
        if game.state.winners:
            # Of two Plans that end alike, the one that stood better is likelier to end well.
            value += worth(plan.after.state, self.side)
        robbed = any(set(self.side) & losers(turn) for turn in game.turns[len(plan.after.turns) :])
        return Plan(plan.play, plan.after, value, tuple(replies), robbed)

    def _reply(self, game: Game, player: str, warily: bool) -> Plan | None:
        if not (prospects := game.prospects(player)):
            return None
        side = side_of(game.state, player, prospects[0].allies)
        plans = self._moves(game, player, prospects[0], side, 1 if player in self.side or not warily else _REPLIES)
        best = max(plans, key=lambda plan: plan.value, default=None)
        if warily and player not in self.side and _is_close(game.state, player) and not (best and best.value == WON):
            self.positions += _CHECKED
            if win := game.winning_play(player):
                return Plan(win.play, game.suppose(win), WON)
        return best

    def _spoils(self, game: Game, replies: Sequence[str]) -> bool:
        for play in replies:
            self.positions += 1
            if not game.check(play, explain=False):
                return True
            game = game.suppose(play)
        return False

    def _improved(self, plan: Plan) -> Plan:
        """The Plan with the further Actions that gain something, or that spoil the expected replies."""
        plan, ids = self._answered(plan, warily=True), self.extras
        for _ in range(_EXTRAS):
            if plan.after.state.winners or (self._spent() and plan.value > -WON / 2) or self.positions > 3 * _POSITIONS:
                break
            standing = worth(plan.after.state, self.side)
            hopes: list[tuple[float, str, Plan]] = []
            for id in ids:
                for longer in self._longer(self.game, plan, id, self.side)[:_SPOILERS]:
                    gain = longer.value - standing
                    if gain > _GAIN or (self._may_spoil(plan, longer) and self._spoils(longer.after, plan.replies)):
                        hopes.append((gain if gain > _GAIN else gain + _SPOILING, id, longer))
                        break
            hopes.sort(key=lambda hope: -hope[0])
            tried = [self._answered(longer) for _, _, longer in hopes[:_LOOKED_INTO]]
            best = plan
            for each in sorted(tried, key=lambda each: -each.value):
                if each.value > best.value + _GAIN:
                    each = self._answered(each, warily=True)
                    best = each if each.value > best.value + _GAIN else best
            if best is plan:
                break
            plan, ids = best, [id for _, id, _ in hopes]
        return plan

    @staticmethod
    def _may_spoil(plan: Plan, longer: Plan) -> bool:
        """An Action that changes only what its Player holds seldom stops a reply, unless that takes something."""
        before, after = plan.after.state, longer.after.state
        return bool(plan.robbed or before.slices != after.slices or before.pieces != after.pieces)
