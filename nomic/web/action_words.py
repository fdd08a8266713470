"""Plain words for Actions, and for what the shop sells."""

import re

from nomic.model.rules import Ruleset
from nomic.model.tokens import Tokens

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
_USES = {
    "money-belt": "Stops a Player who Shunts you from taking your Tokens.",
    "railcard": "Takes something off the dearer prices in this shop.",
    "hard-hat": "Lets you use track that is under construction.",
}


def plain_name(action_id: str, phrase: str, goal: str) -> str:
    """An Action with no name of its own is called by its phrase, less the slots."""
    words = " ".join(_SLOT.sub("", phrase.strip("[]")).split()).rstrip(":,")
    return _NAMES.get(action_id, "").format(goal=goal) or words or action_id.replace("-", " ").capitalize()


def _use(rules: Ruleset, key: str) -> str:
    name = rules.value(f"{key}.name", str)
    if "Edible" in rules.value(f"{key}.qualities", tuple) and f"{key}.price" in rules.figures:
        return f"Eat it to raise your LV by {rules.value(f'{key}.price', Tokens).total} for one Turn."
    if re.fullmatch(r"possession\.zone-\d+-pass", key):
        return "Collects one more Token when you stop in its Zone."
    if use := _USES.get(key.rpartition(".")[2]):
        return use
    naming = [number for number, clause in rules.clauses.items() if name in clause.text]
    return f"See rule {naming[0].partition('/')[0]}." if naming else "A keepsake: no rule gives it a use."


def uses(rules: Ruleset) -> dict[str, str]:
    """What each Possession is for, by its name."""
    return {rules.value(f"{key}.name", str): _use(rules, key) for key in rules.members("possession")}
