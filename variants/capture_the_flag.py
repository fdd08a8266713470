"""Section 4.1, Capture the Flag. Its rules are in its ruleset, in the rule language. Here is the bots' advice."""

from nomic.plugin import Advice, Turn, Variant, hookimpl, hookspecs
from nomic.rule_language.memory import by_holder

VARIANT = Variant.bundled("capture-the-flag")

# Stations that a Turn's Actions might add to a Move, at a generous guess.
_SPURT = 4


@hookimpl
def advise(turn: Turn) -> Advice | None:
    """Fetch a Flag and take it Home. With none to fetch, make for the Team's own."""
    flags, carriers = by_holder(turn, "Flag", "Station"), by_holder(turn, "Carrier", "Player")
    own, home = turn.hooks.first(hookspecs.team_of, turn, turn.mover), turn.player.home
    wins_at = (home,) if home and _is_near(turn, home) else ()
    if home and turn.mover in carriers.values():
        return Advice((home,), "with a Flag", wins_at=wins_at)
    rivals = {turn.hooks.first(hookspecs.team_of, turn, name) for name in turn.players} - {own, None}
    if not rivals:
        return None
    loose = {team: station for team, station in flags.items() if team != own and team not in carriers}
    if not any(_is_near(turn, station) for station in loose.values()):
        wins_at = ()
    if loose:
        collecting = tuple(f"[Collecting Flag ({team})]" for team in loose)
        return Advice(tuple(loose.values()), "to collect a Flag", actions=collecting, wins_at=wins_at)
    if own in flags:
        return Advice((flags[own],), "to guard the Team's Flag", wins_at=())
    return Advice(wins_at=())


def _is_near(turn: Turn, station: str) -> bool:
    if not turn.place:
        return False
    distance = turn.board.distances(turn.place.station).get(station)
    return distance is not None and distance <= turn.player.lv + _SPURT
