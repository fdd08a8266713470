"""A record of Mornington Crescent with no `@players`: who is playing, or whether it is only a fragment."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from nomic.engine.referee import Directive
from nomic.engine.turn import Turn
from nomic.model import limits
from nomic.model.names import name_key
from nomic.model.verdict import Refusal, unreadable
from nomic.notation.matching import fits
from nomic.reading.language import Language

# Far more names than there could be Players are enough to have the record refused.
_MOST_NAMES = 20 * limits.PLAYERS


def unlisted_players(
    plays: Iterator[str], directives: Sequence[Directive], language: Language, anyone: Turn
) -> list[str] | None:
    """The order is that of first appearance in a Play, then in a `@set`. `anyone` is a Turn that takes any name."""
    if any(each.name == "players" or each.words.lower().split()[:2] == ["set", "players"] for each in directives):
        return []
    first, settings = next(plays, ""), [each for each in directives if each.name == "set"]
    if not first and not settings:
        hint = "Start it with a line like: @players Rushton, Garden"
        raise unreadable("This record has no Players and no Plays.", hint)
    if not settings and not re.search(r"(?i)\[\s*home\s*:", re.sub(r"\{[^{}]*\}", "", first)):
        return None
    authors = (text.partition(":")[0] for text in chain([first], plays) if text)
    players: dict[str, str] = {}
    for name in list(dict.fromkeys(chain(authors, _named_in(settings, language))))[:_MOST_NAMES]:
        with suppress(Refusal):
            player = language.read(anyone, "author", name).player
            players.setdefault(name_key(player), player)
    # Someone who joins was not there at the start, unless they have resigned before that.
    first_seen = {
        name_key(d.value.partition("(")[0]): d.name for d in reversed(directives) if d.name in ("join", "resign")
    }
    for key, name in (*first_seen.items(), ("drone", "join")):
        if name == "join":
            players.pop(key, None)
    return [f"@players {', '.join(players.values()) or ','}"]


def _named_in(settings: Sequence[Directive], language: Language) -> Iterator[str]:
    for setting in settings:
        if len(setting.text) < 1000 and (found := fits(language.directives, setting.words)):
            yield from (text for gap, _, text in found[0].fillings if gap.slot in ("player", "piece"))
