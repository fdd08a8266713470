"""The rulebook's data as Sections."""

from collections.abc import Iterable, Mapping
from typing import Any

from nomic.model.names import listed
from nomic.model.section import Section

Data = Mapping[str, Any]
_MARKS = {"house": "h", "proposed": "p"}


def standing(item: Data) -> str:
    """A provenance with its evidence."""
    return f"{item['provenance']}: {item['evidence']}" if item["evidence"] else str(item["provenance"])


def _remarks(rule: Data) -> str:
    others = sorted({part["provenance"] for part in (*rule["clauses"], *rule["figures"])} - {rule["provenance"]})
    remarks = []
    if rule["status"] not in ("in force", "lost"):
        remarks.append(rule["status"])
    if rule["changed_by"]:
        remarks.append(f"changed by {listed(rule['changed_by'])}")
    if others:
        remarks.append(f"in part {listed(others)}")
    return "; ".join(remarks)


def rule_list(rules: Iterable[Data]) -> Section:
    rows = [(rule["rule"], rule["title"], standing(rule), _remarks(rule)) for rule in rules]
    return Section("", rows, ("Rule", "Title", "Provenance", "Remarks"))


def figure_text(figure: Data) -> str:
    change = f"; was {figure['was']} before {figure['changed_by']}" if figure["was"] is not None else ""
    return f"{figure['key']} = {figure['value']} ({standing(figure)}{change})"


def clause_text(clause: Data) -> str:
    suspended = f" Suspended by {clause['suspended_by']}." if clause["suspended_by"] else ""
    return f"({standing(clause)}) {clause['text']}{suspended}"


def one_rule(rule: Data) -> Section:
    lines = [*map(clause_text, rule["clauses"]), *(f"  {figure_text(figure)}" for figure in rule["figures"])]
    if rule["changed_by"]:
        lines.append(f"Changed by {listed(rule['changed_by'])}.")
    if rule["status"] != "in force":
        lines.append(f"This rule is {rule['status']}.")
    return Section(f"{rule['rule']} {rule['title']}", [(line,) for line in lines])


def action_row(action: Data) -> tuple[str, ...]:
    def marked(name: str) -> str:
        mark = _MARKS.get(action["provenance"][name])
        return "" if action[name] == "none" else f"{action[name]} ({mark})" if mark else str(action[name])

    repeats = "yes" if action["repeats"] >= 100 else str(action["repeats"]) if action["repeats"] > 1 else ""
    cost = " ".join(filter(None, (marked("cost"), marked("gain") and f"gains {marked('gain')}")))
    each = f"per {action['per']}" if action["per"] else repeats
    return action["phrase"], action["phase"][:4].title(), action["rule"], marked("minutes"), cost, each


ACTION_COLUMNS = ("Action", "Phase", "Rule", "Mins", "Cost", "Repeats")
ACTION_KEY = "(h) is a house figure and (p) a proposed one; the rest are attested."


def action_table(actions: Iterable[Data]) -> list[Section]:
    return [Section("", [action_row(action) for action in actions], ACTION_COLUMNS), Section("", [(ACTION_KEY,)])]


def key_list(keys: Iterable[Data]) -> Section:
    return Section("", [(figure_text(figure),) for figure in keys])
