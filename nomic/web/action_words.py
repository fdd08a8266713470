"""Plain words for Actions, and for what the shop sells."""

import re

from nomic.model.rules import Ruleset
from nomic.model.tokens import Tokens
from nomic.views.verdicts import is_players_own

_NAMES = {
    "shunting": "Shunt",
    "spooning": "Spoon a Player",
    "lv-up": "Speed up",
    "lv-down": "Slow down",
    "lv-zero": "Stop",
    "line-change": "Change Line",
    "walking": "Walk",
    "blocking": "Block a Station",
    "token-on": "Stack a Token",
    "giving-tokens": "Give Tokens",
    "declare-wild": "Make a Station Wild",
    "declare-home": "Choose your Home",
    "opening-mc": "Open {goal}",
    "purchasing": "Shop",
    "eating": "Eat",
    "game-time": "Make this Turn longer",
}
_SLOT = re.compile(r"(?:\b(?:to|on|at|from|with|of|for) )?\S*<[^<>]*>\S*")


def plain_name(action_id: str, phrase: str, goal: str) -> str:
    """An Action with no name of its own is called by its phrase, less the slots."""
    words = " ".join(_SLOT.sub("", phrase.strip("[]")).split()).rstrip(":,")
    return _NAMES.get(action_id, "").format(goal=goal) or words or action_id.replace("-", " ").capitalize()


def _is_open(rules: Ruleset, action: str) -> bool:
    return action in rules.actions and not rules.actions[action].repealed


def _built_in_use(rules: Ruleset, key: str) -> tuple[str, str]:
    """What the referee itself does for a Possession, with today's figures, and the clause that says so."""
    kind = key.rpartition(".")[2]
    if kind == "money-belt" and _is_open(rules, "shunting"):
        return "Stops a Player who Shunts you from taking your Tokens.", "1.10.1/taking"
    if kind == "hard-hat":
        return "Lets you use track that is under construction.", "1.5.c"
    if kind == "railcard" and (off := rules.value("railcard.off", Tokens)):
        least = rules.value("railcard.from", Tokens)
        return f"Takes {off} off each price{f' of {least} or more' if least else ''}.", "1.4.18/railcard"
    if re.fullmatch(r"zone-\d+-pass", kind) and (more := rules.value("collect.pass", Tokens)):
        return f"Collects {more} more when you stop in its Zone.", "1.4.1/pass"
    return "", ""


def _use(rules: Ruleset, key: str) -> str:
    in_force = {ref: clause for ref, clause in rules.clauses.items() if ref not in rules.suspended}
    name, (use, ref) = rules.value(f"{key}.name", str), _built_in_use(rules, key)
    said = [use] if ref in in_force else []
    is_edible = "Edible" in rules.value(f"{key}.qualities", tuple)
    if is_edible and _is_open(rules, "eating") and f"{key}.price" in rules.figures:
        said.append(f"Eat it to raise your LV by {rules.value(f'{key}.price', Tokens).total} for one Turn.")
    naming = [clause for clause in in_force.values() if name in clause.text]
    if said or ref:
        # Its usual rules have been put into words, or do not apply. The Players may have made others.
        naming = [clause for clause in naming if is_players_own(clause.provenance, clause.evidence)]
    if naming:
        said.append(f"See rule {naming[0].number}.")
    return " ".join(said) or "A keepsake: no rule gives it a use."


def uses(rules: Ruleset) -> dict[str, str]:
    """What each Possession is for, by its name."""
    return {rules.value(f"{key}.name", str): _use(rules, key) for key in rules.members("possession")}
