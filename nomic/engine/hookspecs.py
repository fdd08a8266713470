"""The hooks. These docstrings are the plugin manual: docs/hooks.md is made from them.

pluggy makes every call. Vanilla is called first, then the Variants in the order of their ids, whatever order a record
lists them in. An implementation may leave out arguments that it does not need, and `tryfirst`, `trylast`, `wrapper`,
`hookwrapper`, `optionalhook` and `specname` work as pluggy documents them.

Every implementation of a `check_` hook is heard, even after one has refused. A wrapper meets all their refusals as one
`Refusal`, raised at its `yield`. For any other hook it is given the list of answers, or the answer itself where only
the first counts.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from datetime import datetime

    from nomic.engine.referee import Referee
    from nomic.engine.routes import Route
    from nomic.engine.table import Table
    from nomic.engine.terrain import Discount, MapChange, SpecialMove, Terrain
    from nomic.engine.turn import Turn
    from nomic.model.advice import Advice
    from nomic.model.board import Place
    from nomic.model.play import Action, Author, Subject
    from nomic.model.rules import ActionRow, Ruleset
    from nomic.model.scene import Mark
    from nomic.model.section import Section
    from nomic.model.state import Piece
    from nomic.model.tokens import Cost, Tokens
    from nomic.model.verdict import Problem, Verdict

hookspec = pluggy.HookspecMarker("nomic")
hookimpl = pluggy.HookimplMarker("nomic")

# Setting up


@hookspec(firstresult=True)
def referee(rules: Ruleset) -> Referee[Any] | None:
    """Replace Mornington Crescent with another game. No other hook is then called."""


@hookspec
def map_change(rules: Ruleset) -> MapChange | None:
    """Add Lines or links to the Map."""


@hookspec(firstresult=True)
def pieces_for(table: Table, player: str, players: int) -> list[Piece] | None:
    """The Pieces that a Player brings to a game of so many `players`. The first answer counts."""


@hookspec(firstresult=True)
def seating(players: Sequence[str]) -> Sequence[str] | None:
    """The order in which `nomic new` lists these Players. Each name is as it was given, with any label."""


@hookspec(firstresult=True)
def make_up_players(players: Sequence[str]) -> Sequence[str] | None:
    """For a game between bots: these Players, with whatever more of them or labels your rules need."""


@hookspec
def enrol(table: Table, player: str, label: str) -> bool | None:
    """A Player has been seated. `label` stood in brackets after their name: return True if it is yours."""


@hookspec
def check_players(table: Table, joiner: str | None) -> None:
    """Refuse the Players as they now sit: at the start, or after `joiner` came late."""


# Reading and writing


@hookspec(firstresult=True)
def read_name(table: Table, text: str) -> Author | None:
    """Read the name of a Player or Piece your own way, or refuse it. The first answer counts."""


@hookspec(firstresult=True)
def read_station(turn: Turn, text: str, line: str | None) -> str | None:
    """Read a Station's name in a Play your own way, or refuse it. `line` is any Line Code that came with it."""


@hookspec(firstresult=True)
def write_station(table: Table, station: str) -> str | None:
    """Spell a Station for a Play that the referee offers, so that `read_station` takes it."""


@hookspec(firstresult=True)
def read_action(table: Table, text: str) -> Action | None:
    """Read an Action that fits no phrase."""


# Judging a Turn, in order. Every plugin's `check_` hook is heard, and all their Problems are reported.


@hookspec
def bars_action(table: Table, row: ActionRow) -> str | None:
    """The number of your rule, if it takes this Action out of the game altogether."""


@hookspec
def check_form(turn: Turn) -> None:
    """Refuse a Play for what it says. This runs even when there is no game, so it may not look at the position."""


@hookspec
def check_play(turn: Turn) -> None:
    """Refuse a Play as a whole, before any of it is played: for whose Turn it is, say."""


@hookspec
def start_turn(turn: Turn) -> None:
    """The Turn begins."""


@hookspec
def check_action(turn: Turn, action: Action) -> None:
    """Refuse an Action, before it is paid for."""


@hookspec
def discount(rules: Ruleset, row: ActionRow, cost: Cost) -> Discount | None:
    """Take something off a cost. Discounts add up; none applies to a cost that a house rule has set.

    To replace a cost, or any other figure, give its key in your ruleset instead.
    """


@hookspec(firstresult=True)
def reprice(turn: Turn, action: Action, cost: Cost) -> Cost | None:
    """What an Action costs here and now, in place of `cost`, which has had its discounts. The first answer counts."""


@hookspec
def check_spending(turn: Turn, tokens: Tokens) -> None:
    """Refuse to let the Player spend these Tokens. `turn.action` is what they are paying for, if anything."""


@hookspec
def paid_with_choices(turn: Turn, action: Action) -> None:
    """Like `after_payment`, which follows it, but called only for an Action that carries choices."""


@hookspec
def after_payment(turn: Turn, action: Action) -> None:
    """An Action has been paid for with `turn.paid`, and is about to take effect."""


@hookspec(firstresult=True)
def replace_action(turn: Turn, action: Action) -> bool | None:
    """Carry out someone else's Action your own way, and return True."""


@hookspec
def after_action(turn: Turn, action: Action) -> None:
    """An Action has taken effect."""


@hookspec
def check_move(turn: Turn) -> None:
    """Refuse the Move, a Pass included, before any route is sought."""


@hookspec
def special_moves(turn: Turn) -> Iterable[SpecialMove]:
    """The Special Moves that a rule offers or demands. An Action grants one through `turn.grant`."""
    return ()


@hookspec
def terrain(turn: Turn) -> Iterable[Terrain]:
    """What lies in the way of the Move. Whatever is Blocked bars Special Moves and Striles too."""
    return ()


@hookspec
def waypoints(turn: Turn) -> Iterable[str]:
    """Stations that the Move should pass through if it can, because the rest of the Play depends on it."""
    return ()


@hookspec
def explain_move(turn: Turn) -> Iterable[Problem]:
    """No route reaches the Move's Station: say why your rule does not help."""
    return ()


@hookspec
def minds_route(turn: Turn) -> bool | None:
    """Return True if your rule may refuse one route and not another. Every route is then tried, not just the best."""


@hookspec
def check_route(turn: Turn, route: Route) -> None:
    """Refuse one route for the Move, before the Piece sets off."""


@hookspec
def check_arrival(turn: Turn, place: Place, leap: bool) -> None:
    """Refuse to let the Piece end a Move or a Strile here. `leap` is false for a normal Move."""


@hookspec
def after_move(turn: Turn) -> None:
    """The Move is made, along `turn.route`; that is None for a Pass."""


@hookspec
def collect(turn: Turn) -> None:
    """Token collection, after any Move but a Pass."""


@hookspec
def end_turn(turn: Turn) -> None:
    """The last Action has been played."""


@hookspec
def pass_turn(table: Table, player: str, before: Table) -> None:
    """This Player's Turn is over, whether it was played, allowed or skipped. `before` is how it began."""


@hookspec
def settle(table: Table) -> None:
    """After every Turn and directive: bring up to date whatever follows from the rest."""


# Questions that Vanilla asks


@hookspec
def waives(table: Table, rule: str, subject: Subject) -> bool | None:
    """Return True to set a clause aside this once. `subject` is what it concerns, or None.

    To set one aside for good, list it under `suspends` in your ruleset. A `fixed` clause is never asked about.
    """


@hookspec
def allies(table: Table, player: str) -> Iterable[str]:
    """Those who win when this Player does."""
    return ()


@hookspec(firstresult=True)
def team_of(table: Table, player: str) -> str | None:
    """The name of this Player's Team, for the rule language. The first answer counts."""


@hookspec
def openings(turn: Turn) -> Iterable[tuple[Action, ...]]:
    """The Actions with which a Player could make a first Move, or bring a Piece on, for listing Moves."""
    return ()


@hookspec
def fillings(turn: Turn, id: str) -> Iterable[Action]:
    """More ways to fill in the Action or choice with this id, for listing. Each is judged before it is offered.

    Those of an Action are added to its `options`. Those of a choice take the place of its slots' domains.
    """
    return ()


@hookspec
def advise(turn: Turn) -> Advice | None:
    """Tell the bots where this Piece should make for, or what to leave alone. They see your `terrain` anyway."""


@hookspec(firstresult=True)
def is_played_for(table: Table, player: str) -> bool | None:
    """Return True if another Player might write this one's next Play. Your `check_play` then judges its `@by`."""


@hookspec
def needs_posting_times(rules: Ruleset) -> bool | None:
    """Return True if Plays cannot be judged without `@posted`."""


@hookspec
def deadline(table: Table) -> datetime | None:
    """When your rule lets others step in, if the next Play has not been posted. The earliest answer counts."""


# Showing


@hookspec
def badge(table: Table, player: str) -> str | None:
    """A mark to stand beside a Player's name in the Token Table."""


@hookspec(firstresult=True)
def whereabouts(table: Table, piece: Piece) -> str | None:
    """What the replay page says of a Piece that is off the Map, such as "finished". The first answer counts."""


@hookspec
def states_of_play(table: Table) -> Iterable[str]:
    """Lines for the States of Play section of the GSD."""
    return ()


@hookspec
def sections(table: Table) -> Iterable[Section]:
    """Sections of your own for the GSD."""
    return ()


@hookspec
def marks(table: Table) -> Iterable[Mark]:
    """Things to draw on the Map."""
    return ()


@hookspec
def annotate(verdict: Verdict) -> Iterable[str]:
    """Lines to keep under a past Turn in the GSD."""
    return ()


@hookspec
def preamble(table: Table) -> Iterable[str]:
    """Like `position`, for directives that must come before the Players are seated."""
    return ()


@hookspec
def position(table: Table) -> Iterable[str]:
    """Directives that would restore your slices of the State. They let a GSD be read back."""
    return ()


@hookspec
def describe(table: Table, data: dict[str, Any]) -> None:
    """Add to the `state` object of the JSON."""


@hookspec(firstresult=True)
def rule_status(table: Table, rule: str) -> str | None:
    """Say how a rule stands in this game, if it is not simply in force: `repealed`, say."""
