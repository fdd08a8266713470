"""The rules in force, as plain data: what `nomic rules` and the rules reference are made from."""

import re
from collections.abc import Iterable
from typing import Any

from nomic.crescent.referee import Crescent
from nomic.discovery import installed
from nomic.discovery.no_effect import other_packages, without_effect
from nomic.engine.amending import HOUSE, amendable_keys
from nomic.engine.cities import LACKING
from nomic.engine.referee import Referee
from nomic.game.game import Game
from nomic.model.rules import Clause, Figure, Ruleset
from nomic.model.verdict import Envelope, Refusal
from nomic.referees import referee_for

_OF_A_CLAUSE = ("text", "provenance", "evidence")


def rulebook(game: Game | None = None, variants: Iterable[str] = ()) -> dict[str, Any]:
    """The `rules`, `actions` and amendable `keys` of a game, or of a set of Variants."""
    referee = game.so_far.referee if game else referee_for(installed.variant_ids(variants))
    state = game.so_far.state if game else referee.start()
    rules = referee.rules_in(state)
    figures = _amendable(rules)
    numbers = sorted({clause.number for clause in rules.clauses.values()}, key=_in_order)
    book = {
        "rulesets": [heading.id for heading in rules.headings],
        "rules": [_rule(rules, number, figures, referee.status(state, number)) for number in numbers],
        "actions": referee.action_table(state),
        "keys": [_figure(rules, figure) for figure in figures],
        "warnings": _warnings(referee),
    }
    return _without_what_the_map_lacks(book, rules) if LACKING in rules.suspended.values() else book


def _without_what_the_map_lacks(book: dict[str, Any], rules: Ruleset) -> dict[str, Any]:
    lacking = {ref for ref, by in rules.suspended.items() if by == LACKING}
    gone = {id for id, row in rules.actions.items() if row.rule in lacking}
    gone |= {key.rpartition(".")[0] for key, figure in rules.figures.items() if figure.rule == LACKING}

    def kept(figures: list[dict[str, Any]]) -> list[dict[str, Any]]:
        in_force = [each for each in figures if rules.figure(each["key"]).rule not in lacking]
        return [each for each in in_force if each["key"].rpartition(".")[0] not in gone]

    in_force = []
    for rule in book["rules"]:
        clauses = [clause for clause in rule["clauses"] if clause["clause"] not in lacking]
        if rule["rule"] in lacking:
            clauses = [clause for clause in clauses if not clause["fixed"]]
        if not clauses:
            continue
        if rule["rule"] in lacking:
            # The first clause that is left speaks for the rule.
            rule |= {"status": "in force", **{key: clauses[0][key] for key in _OF_A_CLAUSE}}
        changers = [each for each in rule["changed_by"] if each != LACKING]
        in_force.append(rule | {"clauses": clauses, "figures": kept(rule["figures"]), "changed_by": changers})
    actions = [action for action in book["actions"] if action["id"] not in gone]
    return book | {"rules": in_force, "actions": actions, "keys": kept(book["keys"])}


class CitedRules:
    """Looks rules up by number, as they stand in a game. A rule that is unchanged is the same object each time."""

    def __init__(self) -> None:
        self._found: dict[tuple[Ruleset, str, str | None], dict[str, Any]] = {}
        self._distinct: dict[str, dict[str, Any]] = {}

    def in_game(self, game: Game, numbers: Iterable[str]) -> dict[str, dict[str, Any]]:
        referee, state = game.so_far.referee, game.so_far.state
        rules = referee.rules_in(state)
        return {n: self._one(rules, n, referee.status(state, n)) for n in numbers if n in rules.clauses}

    def _one(self, rules: Ruleset, number: str, status: str | None) -> dict[str, Any]:
        if (rules, number, status) not in self._found:
            rule = _rule(rules, number, rules.derived(_amendable), status)
            self._found[rules, number, status] = self._distinct.setdefault(repr(rule), rule)
        return self._found[rules, number, status]


def _amendable(rules: Ruleset) -> list[Figure]:
    return [rules.figure(key) for key in amendable_keys(rules)]


def _warnings(referee: Referee[Any]) -> list[dict[str, str]]:
    """What the plugins in play ask for in vain."""
    ids = [heading.id for heading in referee.rules.headings if heading.id != "vanilla"]
    found = [(id, message) for id in ids for message in other_packages(id)]
    if isinstance(referee, Crescent):
        turn = referee.turn(referee.start(), Envelope())
        for plugin in referee.plugins[1:]:
            found += [(plugin.id, message) for message in without_effect(plugin, referee.plugins, turn)]
    return [{"plugin": id, "message": message} for id, message in found]


def _in_order(number: str) -> list[tuple[int, str]]:
    return [(int(part), "") if part.isdigit() else (10**6, part) for part in re.findall(r"[0-9]+|[^0-9.]+", number)]


def _figure(rules: Ruleset, figure: Figure) -> dict[str, Any]:
    return {
        "key": figure.key,
        "value": figure.written,
        "rule": rules.clauses[figure.rule].number,
        "provenance": figure.provenance,
        "evidence": figure.evidence,
        "was": figure.replaces.written if figure.replaces else None,
        "changed_by": figure.ruleset if figure.replaces or figure.ruleset == HOUSE else None,
    }


def _clause(rules: Ruleset, clause: Clause) -> dict[str, Any]:
    suspender = rules.suspended.get(clause.ref)
    return {
        "clause": clause.ref,
        "provenance": clause.provenance,
        "evidence": clause.evidence,
        "text": clause.text,
        "fixed": clause.fixed,
        "changed_by": HOUSE if f"rule.{clause.ref}.text" in rules.amendments else None,
        "suspended_by": rules.clauses[suspender].number if suspender else None,
    }


def _is_notable(rules: Ruleset, figure: Figure) -> bool:
    """A rule shows its own figures, not every blank column of its Actions."""
    if figure.replaces or figure.key.endswith(".minutes"):
        return True
    return figure.key in rules.figures and not figure.key.endswith((".rule", ".repealed"))


def _rule(rules: Ruleset, number: str, figures: list[Figure], status: str | None) -> dict[str, Any]:
    main = rules.clauses[number]
    clauses = [clause for clause in rules.clauses.values() if clause.number == number]
    refs = {clause.ref for clause in clauses}
    own = [f for f in figures if (f.rule in refs or (f.replaces and f.replaces.rule in refs)) and _is_notable(rules, f)]
    lifted = refs & rules.suspended.keys()
    changers = [c.number for c in rules.clauses.values() if lifted & {*c.suspends} or refs & {*c.changes}]
    changers += [HOUSE if f.ruleset == HOUSE else rules.clauses[f.rule].number for f in own if f.replaces]
    usual = "lost" if main.provenance == "lost" else "suspended" if number in rules.suspended else "in force"
    return {
        "rule": number,
        "title": main.title,
        "ruleset": main.ruleset,
        "status": status or usual,
        "provenance": main.provenance,
        "evidence": main.evidence,
        "text": main.text,
        "clauses": [_clause(rules, clause) for clause in clauses],
        "figures": [_figure(rules, figure) for figure in own],
        "changed_by": [changer for changer in dict.fromkeys(changers) if changer != number],
    }


def installed_variants() -> list[dict[str, Any]]:
    """Each installed Variant or other game. One that will not load has its `fault`."""
    found: list[dict[str, Any]] = []
    headings = [plugin.text.heading for plugin in installed.working()]
    for id in installed.entry_points("nomic.variants"):
        try:
            own = installed.load(id).text.heading
            warnings = [warning["message"] for warning in _warnings(referee_for(installed.with_needs([id])))]
        except Refusal as refusal:
            fault = refusal.problems[0].message
            unknown = {"id": id, "name": id, "section": "", "summary": "", "conflicts": [], "needs": []}
            found.append({**unknown, "fault": fault, "warnings": list(other_packages(id))})
            continue
        conflicts = sorted({*own.conflicts, *(other.id for other in headings if id in other.conflicts)})
        found.append({**own._asdict(), "conflicts": conflicts, "fault": None, "warnings": warnings})
    return sorted(found, key=lambda row: (not row["section"], _in_order(row["section"]), row["id"]))
