"""Verdicts as the JSON of docs/commands.md."""

from collections.abc import Iterable
from typing import Any

from attrs import evolve

from nomic.model.verdict import Problem, Step, Verdict


def problem_data(problem: Problem) -> dict[str, Any]:
    return {
        "rule": problem.rule,
        "provenance": problem.provenance,
        "evidence": problem.evidence,
        "message": problem.message,
        "hint": problem.hint,
        "remedy": problem.remedy,
        "line": problem.line,
        "column": problem.column,
    }


def turn_data(verdict: Verdict) -> dict[str, Any]:
    return {
        "number": verdict.number,
        "player": verdict.player,
        "verdict": verdict.outcome,
        "reading": verdict.reading,
        "minutes": verdict.minutes,
        "route": verdict.route,
        "notes": verdict.notes,
        "events": [{"text": event.text, "rule": event.rule} for event in verdict.events],
        "remarks": verdict.remarks,
        "allowed": verdict.allowed,
        "buzzable": verdict.buzzable,
        "problems": [problem_data(problem) for problem in verdict.problems],
        "mark": verdict.mark,
        "variations": [[turn_data(turn) for turn in line] for line in verdict.variations],
    }


def step_data(step: Step) -> dict[str, Any]:
    """Like a Turn, but its `variations` hold steps. Only a Play has a `number`."""
    verdict = step.verdict
    return {
        "kind": step.kind,
        **turn_data(evolve(verdict, variations=()) if verdict.variations else verdict),
        "number": verdict.number or None,
        "line": verdict.line,
        "text": verdict.text,
        "variations": [[step_data(each) for each in line] for line in step.variations],
    }


def item_data(item: Verdict | Step) -> dict[str, Any]:
    return step_data(item) if isinstance(item, Step) else turn_data(item)


def answer_data(verdict: Verdict, turns: Iterable[Verdict], state: dict[str, Any] | None) -> dict[str, Any]:
    """The one object that `check`, `replay`, `state` and `post` print. `turns` stay Verdicts until they are written."""
    turns = list(turns)
    return {
        "verdict": verdict.outcome,
        "problems": [problem_data(problem) for problem in verdict.problems],
        "assumed_variants": sorted({id for turn in turns for id in turn.assumed_variants}),
        "turns": turns,
        "state": state,
    }
