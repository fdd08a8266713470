"""Each directive, declared once: which room carries it out, who may give it, and how it stands in a record.

One that is not listed is a Variant's or another game's own, and is taken to be like `@set`, but for its time.
"""

from typing import Literal, NamedTuple

# `record` and `envelope` are the record's own affair, and never reach a Referee as directives.
Room = Literal["record", "envelope", "side line", "buzzing", "assembly", "rules", "game"]
# Whether a replay shows it as something that happened: `in play` is once the set-up is over, and `if eventful` is
# then too, or whenever it caused something.
Shown = Literal["never", "in play", "if eventful", "always"]


class Kind(NamedTuple):
    """What sort of directive one name stands for. `example` is one in full."""

    name: str
    room: Room
    example: str = ""
    shown: Shown = "if eventful"
    # A Player may give it, but only in their own name. Every other directive is the Speaker's.
    is_players: bool = False
    # It holds a person's prose, so it runs on over lines, and what is quoted or braced in it is only text.
    is_prose: bool = False
    # It comes before the first Play or `@set`.
    is_header: bool = False
    # It does not need the Players, so it may stand above them in a record that leaves `@players` out.
    is_early: bool = False
    # It starts a period that others must keep to, so it is stamped even in a record that keeps no times.
    is_timed: bool = False
    # What follows its name is never shown to the Players.
    is_private: bool = False
    # It changes the rules, so a proposal may hold it.
    is_change: bool = False

    @property
    def is_for_lounge(self) -> bool:
        """Whether it goes on to the Lounge if it is sent to one of a Lounge's games."""
        return self.room == "assembly" or self.name in ("away", "back", "quiet", "tell", "speaker")

    @property
    def is_bookkeeping(self) -> bool:
        return self.room in ("record", "envelope")


_KINDS = (
    Kind("edition", "record", "@edition 3", "in play", is_header=True, is_early=True),
    Kind("variants", "record", "@variants (their ids)", "never", is_header=True, is_early=True),
    Kind("map", "record", "@map paris", "never", is_header=True, is_early=True),
    Kind("game", "record", "@game Game 10", "never", is_early=True),
    Kind("lounge", "record", "@lounge", "never", is_header=True, is_early=True),
    Kind("lounge-game", "record", "@lounge-game first.mn", "never"),
    Kind("result", "game", "@result first.mn: won by Cryer; Cryer +2; Garden -1", "never"),
    Kind("turns", "record", "@turns 12", "never"),
    Kind("last-posted", "record", "@last-posted 1999-09-14T10:00Z", "never"),
    Kind("pending-buzz", "record", "@pending-buzz 12 Garden = the reason", "never"),
    Kind("kept-roll", "record", "@kept-roll 3, 4 for Turn 12", "never"),
    Kind("address", "record", "@address Cryer cryer@example.org", "never", is_private=True),
    Kind("speaker", "record", "@speaker speaker@example.org", "never", is_private=True),
    Kind("quiet", "record", "@quiet Cryer", "never", is_players=True),
    Kind("tell", "record", "@tell Cryer", "never", is_players=True),
    Kind("message", "record", "@message 1a2b3c", "never", is_early=True, is_private=True),
    Kind("ruleset", "record", "@ruleset house.toml", "in play", is_early=True),
    Kind("amend", "record", "@amend opening-mc.cost = 5 Go", "in play", is_early=True, is_change=True),
    Kind("posted", "envelope", "@posted 1999-09-14T10:00Z", "never"),
    Kind("by", "envelope", "@by Garden", "never"),
    Kind("allow", "envelope", "@allow", "never"),
    Kind("roll", "envelope", "@roll 3, 4", "never"),
    Kind("instead", "side line", "@instead"),
    Kind("end", "side line", "@end"),
    Kind("players", "game", "@players Rushton, Garden", "in play", is_header=True),
    Kind("time", "game", "@time Mon 0900", "in play", is_header=True, is_early=True),
    Kind("set", "game", "@set Cryer lv 8", "in play"),
    Kind("clock", "game", "@clock 1999-09-14T10:00Z", "never"),
    Kind("join", "game", "@join Cryer", "always"),
    Kind("resign", "game", "@resign Cryer", "always", is_players=True),
    Kind("inactive", "game", "@inactive Cryer", is_players=True),
    Kind("active", "game", "@active Cryer", is_players=True),
    Kind("away", "game", "@away Cryer until 2027-01-10", "always", is_players=True, is_timed=True),
    Kind("back", "game", "@back Cryer", is_players=True, is_timed=True),
    Kind("pause", "game", "@pause", "always", is_timed=True),
    Kind("resume", "game", "@resume", "always", is_timed=True),
    Kind("enact", "rules", '@enact 1.7.60 "Tea": [Tea] is a Neutral Action', is_prose=True, is_change=True),
    Kind("adopt", "rules", "@adopt spanging", is_change=True),
    Kind("repeal", "rules", "@repeal 1.7.60", is_change=True),
    Kind(
        "propose",
        "assembly",
        '@propose Cryer "Cheaper opening": amend opening-mc.cost = 2 Go',
        is_players=True,
        is_prose=True,
        is_timed=True,
    ),
    Kind(
        "emergency",
        "assembly",
        '@emergency Garden "Let us Spang": adopt spanging',
        is_players=True,
        is_prose=True,
        is_timed=True,
    ),
    Kind(
        "revise",
        "assembly",
        '@revise Cryer 3 "Cheapest opening": amend opening-mc.cost = 1 Go',
        is_players=True,
        is_prose=True,
        is_timed=True,
    ),
    Kind("withdraw", "assembly", "@withdraw Cryer 3", is_players=True, is_timed=True),
    Kind("vote", "assembly", "@vote 1 Cryer FOR", is_players=True),
    Kind("count", "assembly", "@count 1"),
    Kind("buzz", "buzzing", "@buzz Garden 12: the reason", is_players=True, is_prose=True),
    Kind("ruling", "buzzing", "@ruling illegal"),
)
KINDS = {kind.name: kind for kind in _KINDS}


def kind_of(name: str) -> Kind:
    return KINDS.get(name) or Kind(name, "game")


def for_example(name: str) -> str:
    """A hint that shows how a directive is written."""
    return f"For example: {KINDS[name].example}"
