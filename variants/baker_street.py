"""Section 2.14, Baker Street. Its ruleset changes Rent (2.14.2) and suspends Charge (2.14.3) and Points (2.14.4)."""

from nomic.plugin import Action, ActionRow, Advice, Table, Turn, Variant, hookimpl

VARIANT = Variant.bundled("baker-street")


@hookimpl
def bars_action(table: Table, row: ActionRow) -> str | None:
    """2.14.2: Limited Actions. One that the Players themselves have enacted outranks the list."""
    enacted = f"{row.id}.phrase" in table.rules.amendments
    return None if enacted or row.id in table.figure("baker-street.actions", tuple) else "baker-street.actions"


@hookimpl
def advise(turn: Turn) -> Advice | None:
    if not turn.applies("2.14.5"):
        return None
    zone = turn.rules.value("baker-street.no-running-in-zone", str)
    return Advice(avoid=frozenset(name for name in turn.board.termini if zone in turn.board.stations[name].zones))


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
