"""A few words for a newcomer whose Turn it is."""

from typing import NamedTuple

from nomic import Game, Option
from nomic.bots.threats import warnings
from nomic.model.names import listed

_NEAREST = 3


class Coaching(NamedTuple):
    """What to do next. `stations` are those that the `words` recommend, and `play` is a Play that follows them."""

    words: str = ""
    stations: tuple[str, ...] = ()
    play: Option | None = None


def coach(game: Game, player: str) -> Coaching:
    """From what the rules in play advise. It is blank where they advise nothing."""
    prospect = next(iter(game.prospects(player)), None)
    if not prospect or not prospect.goals:
        return Coaching()
    if win := game.winning_play(player):
        return Coaching("You can win now:", play=win)
    if not prospect.start:
        goals = prospect.goals[:_NEAREST]
        where = listed(goals, "or")
        words = f"Choose a Station to start from, which becomes your Home. The end of a Line is best, such as {where}."
    else:
        far = game.state.board.distances(prospect.start.station)
        goals = tuple(sorted(prospect.goals, key=far.__getitem__)[:_NEAREST])
        words = f"Make for {listed((f'{goal} ({far[goal]} away)' for goal in goals), 'or')}, {prospect.why}."
        words += f" A Move goes exactly your LV, now {prospect.lv}; choosing a lit Station changes it for you."
        passing = f"{prospect.author} : Pass"
        if game.check(passing, explain=False) and any(warnings(game, player, passing)):
            words += " Take care, for a rival could win or take your Gold next Turn. Hint suggests a safer Play."
    for action in game.actions(f"{prospect.author} :"):
        if action.play and "Go" in action.play.gained:
            return Coaching(f"{words} {action.phrase} would gain Gold this Turn:", goals, action.play)
    return Coaching(words, goals)
