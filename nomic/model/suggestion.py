"""A hint that recommends Actions, and so must be tried before it is given."""

from collections.abc import Sequence

from nomic.model.play import Action


class Suggestion(str):
    """It passes as any other hint until a refusal is explained. Its own text is what is true whatever the position."""

    advice: str
    ways: tuple[tuple[Action, ...], ...]
    would: str
    instead: bool
    later: bool


class OtherSpeeds(str):
    """The hint for a Move that falls short or goes too far. `needed` has the Line Changes at each LV that would do."""

    needed: dict[int, int]

    @classmethod
    def of(cls, needed: dict[int, int]) -> "OtherSpeeds":
        hint = cls()
        hint.needed = needed
        return hint


def suggest(
    advice: str,
    *ways: Action | Sequence[Action],
    would: str = "{} would help",
    otherwise: str = "",
    instead: bool = False,
    later: bool = False,
) -> str:
    """A hint that recommends one of these `ways`, each an Action or several. The referee tries them before it speaks.

    `{}` in `advice` stands for those that the Player could add to the Play, or play `instead` of the Action refused.
    If there are none, the hint is `would` and the reason; or just `otherwise`, if the rules deny them to this Player.
    Advice for `later`, or for someone else, needs only that the game has the Actions.
    """
    hint = Suggestion(otherwise)
    hint.advice, hint.would, hint.instead, hint.later = advice, would, instead, later
    hint.ways = tuple((way,) if isinstance(way, Action) else tuple(way) for way in ways)
    return hint
