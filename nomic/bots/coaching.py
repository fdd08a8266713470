"""A few words for a newcomer whose Turn it is."""

from nomic import Game
from nomic.bots.threats import warnings
from nomic.model.names import listed

_NEAREST = 3


def coaching(game: Game, player: str) -> str:
    """What to do next, from what the rules in play advise. Empty where they advise nothing.

    A Play, if one is given, comes last, after the only colon outside brackets. The table's page offers to draft it.
    """
    prospect = next(iter(game.prospects(player)), None)
    if not prospect or not prospect.goals:
        return ""
    if win := game.winning_play(player):
        return f"You can win now: {win.play.partition(':')[2].strip()}"
    gainful = [each for each in game.actions(f"{prospect.author} :") if each.play and _gains_gold(each.play.gain)]
    if not prospect.start:
        where = listed(prospect.goals[:_NEAREST], "or")
        words = f"Choose a Station to start from, which becomes your Home. The end of a Line is best, such as {where}."
    else:
        far = game.state.board.distances(prospect.start.station)
        goals = [f"{goal} ({far[goal]} away)" for goal in sorted(prospect.goals, key=far.__getitem__)[:_NEAREST]]
        words = f"Make for {listed(goals, 'or')}, {prospect.why}."
        words += f" A Move goes exactly your LV, now {prospect.lv}; choosing a lit Station changes it for you."
        passing = f"{prospect.author} : Pass"
        if game.check(passing, explain=False) and any(warnings(game, player, passing)):
            words += " Take care, for a rival could win or take your Gold next Turn. Hint suggests a safer Play."
    for each in gainful[:1]:
        assert each.play
        words += f" {each.phrase} would gain Gold this Turn: {each.play.play.partition(':')[2].strip()}"
    return words


def _gains_gold(gain: str) -> bool:
    return "Go" in gain.split()
