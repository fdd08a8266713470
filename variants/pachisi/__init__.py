"""Section 2.10, Pachisi Crescent: the changes to Vanilla's Actions (2.10.4 to 2.10.6)."""

from nomic.plugin import Action, ActionRow, Cost, Discount, Subject, Table, Turn, Variant, action, hookimpl
from nomic.vanilla import is_holy

from . import circuit, finishing, homes, pieces, visiting
from .circuit import Circuit

# A Move's visits are recorded before `finishing` asks whether the tour is over.
VARIANT = Variant.bundled("pachisi-crescent", pieces, homes, circuit, visiting, finishing)


@hookimpl
def discount(row: ActionRow, cost: Cost) -> Discount | None:
    """2.10.4: the Toll is free."""
    return Discount("2.10.4", cost) if row.id == "rent" else None


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    if action.id == "home" and turn.place:
        turn.forbid("2.10.4", f"[Home] is only for a Piece in the pool, and {turn.piece} is at {turn.place}.")


@hookimpl
def waives(table: Table, rule: str, subject: Subject) -> bool:
    """A first Turn may add [Home] to [Home: S]."""
    if rule != "1.5.0/one-grant" or not isinstance(table, Turn) or not isinstance(subject, Action):
        return False
    return subject.id == "home" and not table.played("wild") and table.applies("2.10.1/entering")


@action("knuffing")
def knuffing(turn: Turn, piece: str) -> None:
    """2.10.5: Knuff of it!"""
    here, victim = turn.here("2.10.5"), turn.pieces[piece]
    if victim.owner == turn.mover:
        turn.forbid("2.10.5", f"{turn.mover} may not Knuff their own Piece.")
    if not victim.place or victim.place[:2] != here[:2]:
        turn.forbid("2.10.5", f"{piece} is not at {here}.", "Move to the same Station and Line.")
    if sum(other.owner == victim.owner for other in turn.pieces_at(here.station)) > 1:
        turn.forbid("2.10.5", f"{victim.owner} has two Pieces at {here.station}, and they protect each other.")
    if turn.moved and is_holy(turn, here.station):
        message = f"{here.station} is Holy, so Knuffing there must come before the Move."
        turn.forbid("2.10.5", message, figures=["holy.stations"])
    if turn.play.holds("home"):
        turn.forbid("2.10.5", "There is no Knuffing in a Turn with [Home].")
    turn.displace(piece, None, "2.10.5", "is Knuffed back to the pool")
    turn.put_on_piece(piece, Circuit())


@hookimpl
def bars_action(row: ActionRow) -> str | None:
    """2.10.6: the Circle Line is always Clockwise."""
    return "2.10.6" if row.rule == "1.8.c" else None
