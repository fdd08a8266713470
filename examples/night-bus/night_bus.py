"""The Night Bus, a made-up Variant: it adds an Action and changes a cost."""

from collections.abc import Iterator

from nomic.plugin import SpecialMove, Turn, Variant, action

RULESET = """
[ruleset]
id = "night-bus"
name = "The Night Bus"
summary = "A bus goes to any Station of the same Zone, but changing trains is dearer."

[rule.NB1]
title = "The Night Bus"
text = "Boarding sets LV to 0, and grants a Special Move to a Station in the same Zone."

[rule.NB2]
title = "Fewer trains"
text = "A Line Change costs more."

[bus]
rule = "NB1"
phase = "pre"
minutes = 40
cost = "4 Br"
stops = true

[line-change]
rule = "NB2"
cost = "2 Bk"
"""

VARIANT = Variant(RULESET, phrases="bus: Bus to {station}")


def same_zone(turn: Turn) -> list[str]:
    zones = set(turn.station("NB1").zones)
    return [name for name, station in turn.board.stations.items() if zones & set(station.zones)]


def stops(turn: Turn) -> Iterator[dict[str, str]]:
    return ({"station": name} for name in (same_zone(turn) if turn.place else ()))


@action("bus", options=stops)
def bus(turn: Turn, station: str) -> None:
    if station not in same_zone(turn):
        raise turn.illegal("NB1", f"{station} is in another Zone.", "Take a train.")
    turn.grant(SpecialMove({station}, "NB1", f"{station}, where the bus stops"))
