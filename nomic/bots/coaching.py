"""The coach of a newcomer: the aim, one idea, and a Play that shows it. Each term is explained as it first appears."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from random import Random
from typing import NamedTuple

from nomic import Game, Verdict
from nomic.bots.searcher import limited_play
from nomic.bots.threats import warnings
from nomic.plugin import State, Tokens
from nomic.vanilla import DRONE

# The only Actions that the coach adds after a Move. Shopping and the like would be too much to take in.
_REPERTOIRE = ("token-running", "shunting", "unspoon", "terminating-cascade")
# So many Turns are looked through, from the first, for the ideas that a Player has met.
_REMEMBERED = 40

# No meaning uses a term.
MEANINGS = {
    "Turn": "one go",
    "Closed": "nobody may stop there",
    "Gold": "the best of the game's coins",
    "Bronze": "one of the game's coins",
    "Piece": "your marker on the map",
    "Home": "the station where someone starts",
    "LV": "your speed",
    "Shunt": "a shove along the track",
    "Pass": "to stay where you are",
    "Drone": "a spare marker that cannot win",
}
_TERM = re.compile(rf"\b({'|'.join(MEANINGS)})s?\b")

_LESSONS = {
    "win": "You can win now, at {station}.",
    "drone": "This Turn you play the Drone. Use it to get in your rival's way.",
    "rich start": "Start at {station}. It is the end of a line, and stopping at one earns you Gold.",
    "start": "You may choose where your Piece starts. {station} is a good place.",
    "danger": "Take care: if you stay where you are, a rival could {threat}. The coach would go to {station}.",
    "shunt": "Stop where a rival stands, and you can give them a Shunt. That can be done at {station}.",
    "gold": "Stopping at the end of a line earns you Gold. {station} is within reach.",
    "speed": "You go exactly as many stations as your LV. Changing it to {lv} takes you to {station}.",
    "change": "You can change to another line where two meet, for a black coin. That is the way to {station}.",
    "pass": "You need not move. This Turn it is best to Pass.",
    "onward": "{station} is the best next stop that the coach can see.",
}
_WORTH_REPEATING = ("win", "drone", "danger", "pass", "onward")


class Offer(NamedTuple):
    """A legal Play, and what to call it for someone who does not know the notation."""

    text: str
    label: str


class Coaching(NamedTuple):
    """`aim` is read first, so `words` do not explain its terms again. `stations` are those that `play` goes to."""

    aim: str
    words: str = ""
    stations: tuple[str, ...] = ()
    play: Offer | None = None


def coach(game: Game, player: str | None) -> Coaching:
    """Advice for the Player who is to play. With no Player, or no Play to make, there is only the aim."""
    met: set[str] = set()
    aim = _explained(game.aim, met)
    if not player or game.is_over or not (play := limited_play(game, player, Random(0), _REPERTOIRE)):
        return Coaching(aim)
    play = re.sub(r"\s*\{[^{}]*\}", "", play)
    if not game.check(play, explain=False):
        return Coaching(aim)
    after = game.suppose(play)
    stations = after.turns[-1].route[-1:]
    if not isinstance(game.state, State):
        return Coaching(aim, "", stations, Offer(play, "Make the coach's play"))
    ideas = list(_ideas(game.state, after.turns[-1], after.state))
    if ideas[0] not in ("win", "drone", "pass") and _is_in_danger(game, player):
        ideas.insert(0, "danger")
    known = _ideas_met(game, player)
    idea = next(each for each in ideas if each in _WORTH_REPEATING or each not in known)
    threat = "win or take your Gold" if game.state.players[player].tokens["Go"] else "win"
    lesson = _setback(game, player) + _LESSONS[idea].replace("{threat}", threat)
    words = _explained(lesson, met).format(station="".join(stations), lv=after.state.players[player].lv)
    label = f"{'Start at' if 'start' in ideas else 'Go to'} {stations[0]}" if stations else "Stay where you are"
    return Coaching(aim, words, stations, Offer(play, label))


def _explained(text: str, met: set[str]) -> str:
    """With a meaning in brackets after each term that has not been `met`. Those are then added to it."""

    def with_meaning(term: re.Match[str]) -> str:
        if term[1] in met:
            return term[0]
        met.add(term[1])
        return f"{term[0]} ({MEANINGS[term[1]]})"

    return _TERM.sub(with_meaning, text)


def _setback(game: Game, player: str) -> str:
    """A sentence on the last Turn, if it Shunted the Player, who may well wonder why they have moved."""
    if not game.turns or (last := game.turns[-1]).player == player:
        return ""
    pieces = {name for name, piece in game.state.pieces.items() if piece.owner == player}
    if not any(shift.piece in pieces and shift.line for shift in last.shifts):
        return ""
    if any(event.holder == player and Tokens(event.tokens)["Go"] < 0 for event in last.events if event.tokens):
        return "A rival gave you a Shunt, and took your Gold. "
    return "A rival gave you a Shunt. "


def _ideas(before: State, turn: Verdict, after: State) -> Iterator[str]:
    """What a Play shows, the most telling first. The last is always worth repeating."""
    was, now = before.players[turn.player], after.players[turn.player]
    if turn.player == DRONE:
        yield "drone"
    if not turn.route:
        yield "pass"
        return
    if turn.player in after.winners:
        yield "win"
    runs_gold = now.tokens["Go"] > was.tokens["Go"] and turn.route[-1] in after.board.termini
    if not any(piece.place for piece in before.pieces.values() if piece.owner in (turn.player, None)):
        if runs_gold:
            yield "rich start"
        yield "start"
    if any(shift.start == turn.route[-1] and shift.line for shift in turn.shifts):
        yield "shunt"
    if runs_gold:
        yield "gold"
    if len(turn.route) > 1 and now.lv != was.lv:
        yield "speed"
    if _changes_line(before, turn, after):
        yield "change"
    yield "onward"


def _changes_line(before: State, turn: Verdict, after: State) -> bool:
    def lines(state: State) -> set[str]:
        return {piece.place.line for piece in state.pieces.values() if piece.place and piece.owner == turn.player}

    return len(turn.route) > 1 and lines(before) != lines(after)


def _ideas_met(game: Game, player: str) -> set[str]:
    """Each of the Player's Turns is taken to have taught the first new idea that it showed."""
    met: set[str] = set()
    for turn, (before, after) in zip(game.turns[:_REMEMBERED], pairwise(game.history()), strict=False):
        if turn.player == player and player in before.players and player in after.players:
            new = (idea for idea in _ideas(before.state, turn, after.state) if idea not in met)
            met.update(islice(new, 1))
    return met


def _is_in_danger(game: Game, player: str) -> bool:
    passing = [f"{each.author} : Pass" for each in game.prospects(player) if each.start][:1]
    return any(game.check(play, explain=False) and any(warnings(game, player, play)) for play in passing)
