"""What the planner does after its Move: earn Gold, Shunt and Block."""

from collections.abc import Callable

from nomic import Game, Option
from nomic.plugin import Place, State
from nomic.vanilla import MC, blocked, mc_is_open

# A rival who can pay for MC is a threat from this many Stations away.
_DANGER = 14
# Black Tokens that are kept back from a Bonanza, for changing Line.
_SPARE_BLACKS = 4


def _threats(state: State, player: str) -> list[Place]:
    """Where the rivals are who could win soon."""
    cost, distance = state.rules.actions["opening-mc"].cost.tokens, state.board.distances(MC)
    return [
        piece.place
        for piece in state.pieces.values()
        if piece.owner in state.players and piece.owner != player and piece.name == piece.owner and piece.place
        if distance[piece.place.station] <= _DANGER
        if mc_is_open(state) or state.players[str(piece.owner)].tokens.covers(cost)
    ]


def _has_loose_gold(state: State, player: str) -> bool:
    victim = state.players[player]
    return victim.tokens["Go"] > 0 and "Money Belt" not in victim.possessions and not mc_is_open(state)


def is_feuding(game: Game) -> bool:
    """At an interchange each Move earns the Red for the next Shunt, so two Players could rob each other for ever."""
    return sum("[Shunting" in turn.reading for turn in game.turns[-6:]) >= 3


def raid_value(state: State, player: str, place: Place) -> float:
    """How many Turns a Shunt from here would be worth."""
    for piece in state.pieces.values():
        if piece.place and piece.place[:2] == place[:2] and piece.owner not in (player, None):
            short = not state.players[player].tokens.covers(state.rules.actions["opening-mc"].cost.tokens)
            robbery = short and _has_loose_gold(state, str(piece.owner))
            return (2.0 * robbery + 2.0 * (piece.place in _threats(state, player))) * bool(
                state.players[player].tokens["Re"]
            )
    return 0.0


def guard_value(state: State, player: str, place: Place) -> float:
    """How many Turns it would be worth to Block MC from here."""
    beside = place.station in state.board.neighbours(MC) and state.players[player].tokens["Re"]
    return 3.0 if beside and MC not in blocked(state) and _threats(state, player) else 0.0


def finishing_touches(game: Game, player: str, play: str) -> tuple[str, list[str]]:
    """The Play with whatever Post-Move Actions pay, and the reasons for them."""
    reasons: list[str] = []

    def add(id: str, reason: str, worth: Callable[[Option], float] = lambda option: 1) -> None:
        nonlocal play
        options = [] if game.play(play).winners else game.legal_actions(play, [id])
        if options and worth(best := max(options, key=worth)) > 0:
            play = best.play
            reasons.append(reason)

    def after(option: Option) -> State:
        state: State = game.play(option).state
        return state

    def wanting() -> bool:
        state = after(Option(play))
        return not mc_is_open(state) and not state.players[player].tokens.covers(
            state.rules.actions["opening-mc"].cost.tokens
        )

    def keeps_blacks(option: Option) -> float:
        blacks = after(option).players[player].tokens["Bk"]
        return 1 + blacks if blacks >= _SPARE_BLACKS or "Bk" not in option.cost else 0

    add("unspoon", "Out of Spoon.")
    add("token-running", "A Gold for the running.")
    if wanting():
        add("electroplating", "Charge makes another Gold.", keeps_blacks)
    if wanting():
        add("bonanza", "Spare Plastic makes another Gold.", keeps_blacks)
    moved, allies = after(Option(play)), _allies(game, player)
    threats = [
        place
        for place in _threats(moved, player)
        if not any(moved.pieces[ally].place == place for ally in allies if ally in moved.pieces)
    ]
    if not is_feuding(game):
        add(
            "shunting", "A Shunt pays here.", lambda option: _shunt_worth(moved, after(option), player, allies, threats)
        )
    if threats and after(Option(play)).pieces == moved.pieces:
        add(
            "blocking", "A rival is near MC, so eir way is Blocked.", lambda option: _block_worth(game, option, threats)
        )
    return play, reasons


def _allies(game: Game, player: str) -> list[str]:
    players = game.describe()["players"]
    team = players[player].get("team")
    return [name for name, other in players.items() if team and other.get("team") == team]


def _shunt_worth(before: State, after: State, player: str, allies: list[str], threats: list[Place]) -> float:
    distance, worth = before.board.distances(MC), 0.0
    for name, piece in before.pieces.items():
        now = after.pieces[name].place
        if piece.place and now and piece.owner != player and now.station != piece.place.station:
            gold = after.players[player].tokens["Go"] - before.players[player].tokens["Go"]
            pushed = distance[now.station] - distance[piece.place.station]
            worth += -99 if piece.owner in allies else (20 * gold + 15 * (piece.place in threats) + pushed / 2 - 10)
    return worth


def _block_worth(game: Game, option: Option, threats: list[Place]) -> float:
    """A Block pays on MC itself, or on the one Station by which a rival can come nearer to it."""
    board = game.state.board
    station = next(iter(set(blocked(game.play(option).state)) - set(blocked(game.state))), "")
    distance = board.distances(MC)
    nearer = [
        {name for name in board.neighbours(at.station) if distance[name] < distance[at.station]} for at in threats
    ]
    return 2 * (station == MC) + ({station} in nearer)
