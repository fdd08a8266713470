"""Rule 2.2.2, You Can't Swim."""

from collections.abc import Iterator

from nomic.plugin import Action, Barrier, Place, Subject, Table, Turn, hookimpl, suggest
from nomic.vanilla import in_spoon

_HINT = suggest(
    "In Spoon it is crossed only by {}. Unspooning allows no other Actions but LV changes and exchanges.",
    *map(Action, ("home", "wild", "unspoon")),
    later=True,
)


def _may_cross(turn: Turn) -> bool:
    if not in_spoon(turn.player) or not turn.applies("2.2.2"):
        return True
    harmless = ("unspoon", *turn.figure("swimming.with-unspoon", tuple))
    return turn.play.holds("unspoon") and all(action.id in harmless for action in turn.play.actions)


def _why_not(turn: Turn) -> str:
    return f"{turn.mover} is in Spoon, and may not cross {turn.board.river}."


@hookimpl
def terrain(turn: Turn) -> Iterator[Barrier]:
    if not _may_cross(turn):
        yield Barrier(turn.board.river_crossings, "2.2.2", _why_not(turn), _HINT)


def check_same_bank(turn: Turn, place: Place) -> None:
    if not turn.place or _may_cross(turn):
        return
    ends = {turn.place.station, place.station}
    if len({turn.board.stations[end].bank for end in ends}) > 1 and ends not in map(set, turn.board.links):
        turn.forbid("2.2.2/terms", _why_not(turn), _HINT)


@hookimpl
def check_arrival(turn: Turn, place: Place, leap: bool) -> None:
    if leap and (turn.moved or not any(map(turn.played, turn.figure("swimming.moves", tuple)))):
        check_same_bank(turn, place)


@hookimpl
def waives(table: Table, rule: str, subject: Subject) -> bool:
    """Vanilla's Spoon would make both Wild and Home unplayable."""
    if rule == "1.7.4/spending":
        return isinstance(subject, Action) and subject.id == "wild" and table.applies("2.2.2/terms")
    if rule == "1.7.4/minutes" and isinstance(table, Turn) and table.play.holds("home"):
        home_and_move = table.rules.actions["home"].minutes + table.figure("move.minutes", int)
        return table.minutes <= home_and_move and table.applies("2.2.2/terms")
    return False
