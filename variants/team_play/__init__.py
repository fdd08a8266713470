"""Section 2.6, Team Play: what team-mates may and may not do for each other."""

from nomic.plugin import Action, Subject, Table, Turn, Variant, action, hookimpl
from nomic.vanilla import check_carried, give, has_quality, take

from . import teams
from .teams import team_mates

VARIANT = Variant.bundled("team-play", teams)


@hookimpl
def allies(table: Table, player: str) -> list[str]:
    """2.6.8: A Little Help From My Friends."""
    return team_mates(table, player) if table.applies("2.6.8", player) else []


@hookimpl
def team_of(table: Table, player: str) -> str | None:
    return teams.team_of(table, player) or None


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    """2.6.4: No leg-ups. 2.6.9: A Likely Story."""
    if action.id == "giving-tokens" and action["player"] in team_mates(turn, turn.mover):
        turn.forbid("2.6.4", f"{action['player']} is a team-mate, and may not be given Tokens.")
    if action.id == "rent" and action["player"] in team_mates(turn, turn.mover):
        turn.forbid("2.6.4/rent", f"{action['player']} is a team-mate.", "Their Home is free to enter.")
    if action.id == "denying" and action["attempt"][0] in team_mates(turn, turn.mover):
        turn.forbid("2.6.9", f"{action['attempt'][0]} is a team-mate, and may not be Denied.")


@hookimpl
def waives(table: Table, rule: str, subject: Subject) -> bool:
    """2.6.5: Mi Casa e Su Casa."""
    if rule != "1.12.3" or not isinstance(table, Turn):
        return False
    return subject in team_mates(table, table.mover) and table.applies("2.6.5", subject)


@action("giving-possession")
def giving_possession(turn: Turn, possession: str, player: str) -> None:
    """2.6.6."""
    check_carried(turn, turn.mover, possession, "2.6.6")
    if not has_quality(turn, possession, "Small"):
        turn.forbid("2.6.6", f"The {possession} is not Small.")
    if player not in team_mates(turn, turn.mover):
        turn.forbid("2.6.6", f"{player} is not {turn.mover}'s team-mate.")
    take(turn, turn.mover, possession, "2.6.6")
    give(turn, player, possession, "2.6.6")
