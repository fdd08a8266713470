"""Rule 1.11.5: Holy Stations."""

from collections.abc import Iterator

from nomic.plugin import Place, Table, Turn, hookimpl


def is_holy(table: Table, station: str) -> bool:
    """Whether a Station is Holy."""
    return station in table.figure("holy.stations", tuple)


def closed_for_sunday(table: Table, station: str) -> bool:
    """The clock stands at the Turn's start until the Turn is over."""
    return table.time.day == "Sun" and is_holy(table, station) and _closes(table)


def _closes(table: Table) -> bool:
    return table.applies("1.11.5") and table.applies("1.5.0/closed")


@hookimpl
def check_arrival(turn: Turn, place: Place, leap: bool) -> None:
    if closed_for_sunday(turn, place.station):
        hint = "The original list is lost, so which Stations are Holy is a house ruling."
        turn.forbid("1.11.5", f"{place.station} is Holy, and Closed on Sundays.", hint, figures=["holy.stations"])


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    if table.time.day == "Sun" and _closes(table):
        yield "Holy Stations are Closed."
