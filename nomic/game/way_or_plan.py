"""The way to a destination this Turn, or else a refusal that has a plan for several."""

from contextlib import suppress

from attrs import evolve

from nomic.game.game import Game
from nomic.model.names import counted
from nomic.model.verdict import Option, Outcome, Problem, Refusal


class NoWay(Refusal):
    """No Play gets there this Turn. `plan` has the Plays of a way that takes longer, if one was found."""

    def __init__(self, plan: list[str] | None, *problems: Problem) -> None:
        super().__init__(Outcome.ILLEGAL, *problems)
        self.plan = plan


def way_or_plan(game: Game, destination: str, after: str) -> Option:
    try:
        return game.way_to(destination, after)
    except Refusal as refusal:
        if refusal.outcome is not Outcome.ILLEGAL:
            raise
        first, *rest = refusal.problems
    plan, said = None, ""
    # Where the draft is at fault, or the game is another that makes no plans, there is nothing to add.
    with suppress(Refusal):
        if found := game.plan_to(destination, after):
            plan = [option.play for option in found]
            said = f"If the others Pass, it takes {counted(len(plan), 'Turn')}: {'; then '.join(plan)}."
        elif game.action_ids() and not game.is_over:
            said = "A way over several Turns was sought too: none found."
    raise NoWay(plan, evolve(first, hint=f"{first.hint} {said}".strip()), *rest)
