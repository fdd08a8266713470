"""Section 2.2, Chalk Farm '84."""

from collections.abc import Iterator

from nomic.plugin import Action, FrozenMap, Table, Turn, Variant, hookimpl, listed, quoted, slot, unreadable
from nomic.vanilla import give

from . import boing, swimming, terminal_velocity

VARIANT = Variant.bundled("chalk-farm-84", terminal_velocity, swimming, boing)


@slot("zone")
def read_zone(table: Table, text: str) -> str:
    if not any(text.upper() in station.zones for station in table.board.stations.values()):
        raise unreadable(f"There is no Zone {quoted(text)}.")
    return text.upper()


@hookimpl
def fillings(turn: Turn, id: str) -> Iterator[Action]:
    if id == "declare-home" and not turn.player.home:
        for name, station in turn.board.stations.items():
            for zone in station.zones:
                yield Action(id, FrozenMap(station=name), (Action("claiming", FrozenMap(zone=zone)),))


@hookimpl
def after_action(turn: Turn, action: Action) -> None:
    """2.2.3: Clearance Granted for Landing."""
    if not (claim := action.choice("claiming")):
        return
    if not turn.applies("2.2.3"):
        turn.forbid("1.7.1", "No Pass may be claimed with a Home in this game.", span=claim.span)
        return
    home, zone = turn.board.stations[action["station"]], claim["zone"]
    if zone not in home.zones:
        message = f"{home.name} is in Zone {listed(home.zones)}, not {zone}."
        turn.forbid("2.2.3", message, subject=action, span=claim.span)
    if not zone.isdigit():
        raise turn.illegal("2.2.3/terms", f"Zone {zone} has no Pass.", span=claim.span)
    give(turn, turn.mover, f"Zone {zone} Pass", "2.2.3")


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    """2.2.4: Chalk Farm Denial."""
    if action.id == "opening-mc" and (pieces := turn.pieces_at(station := turn.figure("chalk-farm.station", str))):
        turn.forbid("2.2.4", f"{turn.board.short_goal} cannot be opened while {pieces[0].name} is at {station}.")
