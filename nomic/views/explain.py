"""The rules that a Verdict cites, worded for the pop-up of explain.js."""

import re
from collections.abc import Mapping
from typing import Any

from nomic.model.names import listed
from nomic.model.verdict import Verdict
from nomic.views.markup import visible
from nomic.views.verdicts import is_players_own

# What the rulebook says has changed a figure that was amended.
_AMENDED = "house-rules"
_STANDINGS = {
    "attested": "Attested in the original",
    "proposed": "Proposed in the original game, and not known to have passed",
    "house": "House ruling: ours, not the original's",
    "lost": "Lost: the original's text does not survive",
}


def cited_by(verdict: Verdict) -> list[str]:
    """The numbers that a Verdict gives as rules, and whatever in its words looks like one."""
    numbers = [part.rule or "" for part in verdict.problems] + [event.rule for event in verdict.events]
    words = [*verdict.remarks, *(f"{problem.message} {problem.hint}" for problem in verdict.problems)]
    numbers += re.findall(r"\b(?:[A-Z]+[0-9]+[a-z]?'?|[0-9]+(?:\.[0-9a-z]+)+)", " ".join(words))
    if verdict.buzzable is not None:
        numbers.append("1.16.2")
    return list(dict.fromkeys(filter(None, numbers)))


def _standing(part: Mapping[str, Any], rule: Mapping[str, Any]) -> str:
    if part.get("changed_by") == _AMENDED:
        return "Amended for this game."
    if part["provenance"] == "house" and is_players_own(rule["provenance"], rule["evidence"]):
        return f"The Players' own rule, {rule['evidence']}."
    return _STANDINGS[part["provenance"]] + (f" ({part['evidence']})." if part["evidence"] else ".")


def explained(rule: Mapping[str, Any]) -> dict[str, Any]:
    """One of the rulebook's rules: its title, any remarks, and each clause and figure with its provenance."""
    remarks = []
    if rule["status"] != "in force":
        remarks.append(f"This rule is {rule['status']}.")
    if rule["changed_by"]:
        changers = ["an amendment" if each == _AMENDED else each for each in rule["changed_by"]]
        remarks.append(f"Changed by {listed(changers)}.")
    clauses = []
    for clause in rule["clauses"]:
        lifted = f" Suspended by {clause['suspended_by']}." if clause["suspended_by"] else ""
        clauses.append((clause["clause"], visible(clause["text"]), _standing(clause, rule) + lifted))
    figures = []
    for figure in rule["figures"]:
        if not figure["key"].endswith((".phase", ".name")):
            was = "" if figure["was"] is None else f" (was {figure['was']})"
            text = f"{figure['key'].replace('.', ' ')}: {figure['value']}{was}"
            figures.append((visible(text), _standing(figure, rule)))
    return {
        "title": f"Rule {rule['rule']}, {rule['title']}",
        "remarks": remarks,
        "clauses": clauses,
        "figures": figures,
    }
