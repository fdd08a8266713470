"""What the planner does besides travelling: earn Gold, Shunt and Block."""

from collections.abc import Callable, Mapping
from functools import partial

from nomic import Game, Option
from nomic.plugin import Place, State
from nomic.vanilla import blocked, mc_is_open

# A rival who can pay for MC is a threat from this many Stations away.
_DANGER = 14
# Black Tokens that are kept back from a Bonanza, for changing Line.
_SPARE_BLACKS = 4


class Tactics:
    """One Player's view of the rivals. Worths are in Turns saved, or just ranks where only the best is wanted."""

    def __init__(self, game: Game, player: str, allies: tuple[str, ...]) -> None:
        self.game, self.player, self.side = game, player, {player, None, *allies}
        self.state: State = game.state
        self.distance: Mapping[str, int] = self.state.board.distances(game.state.board.goal)
        shunting = self.state.rules.actions["shunting"].rule
        # At an interchange each Move earns the Red for the next Shunt, so two Players could rob each other for ever.
        self.feuding = sum(any(event.rule == shunting for event in turn.events) for turn in game.turns[-6:]) >= 3
        # Where the rivals are who could win soon. One who has several Pieces to bring round is in no hurry.
        self.threats = [
            piece.place
            for piece in self.state.pieces.values()
            if piece.place and piece.owner not in self.side and piece.name == piece.owner
            if self.distance[piece.place.station] <= _DANGER and _can_finish(self.state, piece.name)
        ]

    def place_worth(self, place: Place, can_shunt: bool) -> float:
        """What it is worth to end the Move here, for the Shunt or the Block that could follow."""
        state = self.state
        if not state.players[self.player].tokens["Re"]:
            return 0.0
        wanting, worth = not _can_finish(state, self.player), 0.0
        if wanting and self.threats and state.board.goal not in blocked(state) and self.distance[place.station] == 1:
            worth += 3
        if self.feuding or not can_shunt:
            return worth
        for piece in state.pieces.values():
            if piece.place and piece.place[:2] == place[:2] and piece.owner not in self.side:
                victim = state.players[str(piece.owner)]
                loose_gold = victim.tokens["Go"] > 0 and "Money Belt" not in victim.possessions
                return worth + 2 * (wanting and loose_gold) + 2 * (piece.place in self.threats)
        return worth

    def finish(self, play: str) -> tuple[str, list[str]]:
        """The Play with whatever Post-Move Actions pay, and the reasons for them."""
        reasons: list[str] = []

        def add(id: str, reason: str, worth: Callable[[Option], float] = lambda option: 1) -> None:
            nonlocal play
            options = self.game.legal_actions(play, [id], every=False)
            if options and worth(best := max(options, key=worth)) > 0:
                play = best.play
                reasons.append(reason)

        if self._after(play).winners:
            return play, reasons
        add("unspoon", "Out of Spoon.")
        add("terminating-cascade", "The Cascade is ended.")
        add("token-running", "A Gold for the running.")
        for id, source in (("electroplating", "Charge"), ("bonanza", "Spare Plastic")):
            if not _can_finish(self._after(play), self.player):
                add(id, f"{source} makes another Gold.", self._blacks_left)
        for id in self.state.rules._enacted:
            if not _can_finish(self._after(play), self.player):
                add(id, "A rule of this game's own pays Gold.", partial(self._gold_gained, self._after(play)))
        moved = self._after(play)
        if not self.feuding:
            add("shunting", "A Shunt pays here.", lambda option: self._shunt_worth(moved, self._after(option)))
        if self.threats and self._after(play).pieces == moved.pieces:
            add(
                "blocking",
                f"A rival is near {self.state.board.short_goal}, so their way is Blocked.",
                self._block_worth,
            )
        return play, reasons

    def _after(self, play: str | Option) -> State:
        state: State = self.game.suppose(play).state
        return state

    def _gold_gained(self, before: State, option: Option) -> float:
        return self._after(option).players[self.player].tokens["Go"] - before.players[self.player].tokens["Go"]

    def _blacks_left(self, option: Option) -> float:
        blacks = self._after(option).players[self.player].tokens["Bk"]
        return 1 + blacks if blacks >= _SPARE_BLACKS or "Bk" not in option.spent else 0

    def _shunt_worth(self, before: State, after: State) -> float:
        gold = after.players[self.player].tokens["Go"] - before.players[self.player].tokens["Go"]
        for name, piece in before.pieces.items():
            now = after.pieces[name].place
            if piece.place and now and piece.owner not in self.side and now.station != piece.place.station:
                pushed = self.distance[now.station] - self.distance[piece.place.station]
                return 20 * gold + 15 * (piece.place in self.threats) + pushed / 2 - 10
        return 0

    def _block_worth(self, option: Option) -> float:
        """A Block pays on MC itself, or on the one Station by which a rival can come nearer to it."""
        new, distance = set(blocked(self._after(option))) - set(blocked(self.state)), self.distance
        ways_in = [
            {name for name in self.state.board.neighbours(at.station) if distance[name] < distance[at.station]}
            for at in self.threats
        ]
        return 2 * (self.state.board.goal in new) + (new in ways_in)


def _can_finish(state: State, player: str) -> bool:
    return mc_is_open(state) or state.players[player].tokens.covers(state.rules.actions["opening-mc"].cost.tokens)
