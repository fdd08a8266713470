"""Section 2.14, Baker Street. Its ruleset changes Rent (2.14.2) and suspends Charge (2.14.3) and Points (2.14.4)."""

from nomic.plugin import Action, ActionRow, Advice, Table, Turn, Variant, hookimpl, unreadable

VARIANT = Variant.bundled("baker-street")


def _barred_termini(table: Table) -> frozenset[str]:
    if not table.applies("2.14.5"):
        return frozenset()
    zone = table.rules.value("baker-street.no-running-in-zone", str)
    return frozenset(name for name in table.board.termini if zone in table.board.stations[name].zones)


@hookimpl
def enrol(table: Table, player: str, label: str) -> None:
    """3.0.d: Token Running is the only way to earn the Gold that opens the goal."""
    if not table.board.termini - _barred_termini(table):
        where = f"the Map of {table.board.city.title}, which has no Terminus at which to run Tokens"
        raise unreadable(f"Baker Street cannot be won on {where} (3.0.d).", "Choose another Map, or leave it out.")


@hookimpl
def bars_action(table: Table, row: ActionRow) -> str | None:
    """2.14.2: Limited Actions. One that the Players themselves have enacted outranks the list."""
    enacted = f"{row.id}.phrase" in table.rules.amendments
    return None if enacted or row.id in table.figure("baker-street.actions", tuple) else "baker-street.actions"


@hookimpl
def advise(turn: Turn) -> Advice | None:
    return Advice(avoid=_barred_termini(turn)) if turn.applies("2.14.5") else None


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    """2.14.5: Token Running."""
    if action.id == "token-running" and turn.applies("2.14.5"):
        station, zone = turn.station("2.14.5"), turn.figure("baker-street.no-running-in-zone", str)
        if zone in station.zones:
            turn.forbid(
                "2.14.5",
                f"{station.name} is in Zone {zone}.",
                "Tokens are run only at a Terminus outside it.",
                subject=station.name,
            )
