"""The black-box cases in conformance/. Their positions are made up and their expected values model-labelled."""

from pathlib import Path

import pytest
from support import conformance_cases, look_up

STATUS = {"legal": 0, "illegal": 1, "unreadable": 2, "referee": 3}
UNORDERED = ("winners", "possessions", "blocked", "wild")


@pytest.mark.parametrize("case", conformance_cases(), ids=lambda case: f"{case['file']}: {case['name']}")
def test_case(case, run):
    text = case["game"].strip("\n") + "\n"
    Path("game.mn").write_text(text, encoding="utf-8")
    done = run("replay", "game.mn", "--json")
    answer = done.json
    assert (answer["verdict"], done.status) == (case["verdict"], STATUS[case["verdict"]]), answer["problems"]
    if "rules" in case:
        assert {problem["rule"] for problem in answer["problems"]} & set(case["rules"])
    if case["verdict"] != "legal" and not case.get("setup"):
        assert text.count("\n") in [problem["line"] for problem in answer["problems"]]
    for path, wanted in case.get("expect", {}).items():
        found = look_up(answer, path)
        assert (sorted(found) == sorted(wanted)) if path.endswith(UNORDERED) else (found == wanted), path
