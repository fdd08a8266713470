"""Section 4.1, Capture the Flag. Its rules are in its ruleset, in the rule language. Here is the bots' advice."""

from nomic.plugin import Advice, Turn, Variant, hookimpl, hookspecs
from nomic.rule_language.memory import by_holder

VARIANT = Variant.bundled("capture-the-flag")


@hookimpl
def advise(turn: Turn) -> Advice | None:
    """Fetch a Flag and take it Home. With none to fetch, go after whoever has one."""
    flags, carriers = by_holder(turn, "Flag", "Station"), by_holder(turn, "Carrier", "Player")
    if turn.mover in carriers.values() and turn.player.home:
        return Advice((turn.player.home,), "with a Flag")
    own = turn.hooks.first(hookspecs.team_of, turn, turn.mover)
    loose = {team: station for team, station in flags.items() if team != own and team not in carriers}
    if loose:
        collecting = tuple(f"[Collecting Flag ({team})]" for team in loose)
        return Advice(tuple(loose.values()), "to collect a Flag", actions=collecting)
    if own in flags:
        return Advice((flags[own],), "to guard the Team's Flag")
    return None
