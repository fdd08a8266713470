"""Each stated limit has a clear refusal. The large inputs run with 1 GB of memory, where that can be enforced."""

import json
import subprocess
import sys

import pytest
from support import BALHAM, TWO, record, verdict

MB = 2**20
CAPPED = """
import sys
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
import nomic.cli
nomic.cli.main()
"""
LARGE = {
    "over 50 MB": (lambda: "#" * (50 * MB + 1), "50 MB"),
    "one long Play": (lambda: record(BALHAM) + "Rushton : " + "[" * 20 * MB, "64 KB"),
    "one long directive": (lambda: "@players " + "a, " * 5 * MB, "64 KB"),
    "many lines": (lambda: "x\n" * 20 * MB, "400,000"),
    "many quoted blank lines": (lambda: ">\n" * 10 * MB + "> @players A", "needs 2 Players"),
}


@pytest.mark.parametrize("name", LARGE)
def test_a_large_record(tmp_path, name):
    text, said = LARGE[name]
    (tmp_path / "big.mn").write_text(text(), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, "replay", tmp_path / "big.mn", "--json"], capture_output=True, check=False
    )
    assert said in json.loads(done.stdout)["problems"][0]["message"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{BALHAM} | Rushton : Pass {'[Taking a Bow] ' * 101}", "100 Actions"),
        (f"{BALHAM} | Rushton : Pass {{{'é' * 33_000}}}", "64 KB"),
        (f"{BALHAM} | Rushton : Oval via {'Bank, ' * 1000}Bank", "2,000 characters"),
        ("@players " + ", ".join(f"P{n}" for n in range(101)), "100 Players"),
        ("@players " + ", ".join(f"P{n}" for n in range(100)) + " | @join Q", "100 Players"),
        (f"{TWO} | @set Rushton lv 101", "limit is 100"),
        (
            f"{BALHAM} | @set Rushton lv 100 | @set Rushton carrying Chocolate Bar | Rushton : [Eating Chocolate Bar] Pass",
            "limit is 100",
        ),
        (f"{TWO} | @set Rushton charge {'9' * 5000}", "too large"),
        (f"{TWO} | @set Rushton tokens {'9' * 20} Go", "too many"),
        (f"{TWO} | @set Rushton carrying {'Pigeon, ' * 1001}", "1,000 Possessions"),
        (f"{TWO} | @amend knip.minutes = 10001", "10,000"),
        (f"{TWO} | @amend knip.gain = 10001 Go", "10,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_limit(text, said):
    ruling = verdict(text)
    assert (ruling.outcome, said in ruling.problems[0].message) == ("unreadable", True), ruling.problems[0].message


def test_a_hopeless_search_goes_to_the_referee():
    stations = ["Bank", "Holborn", "Victoria", "Euston", "Waterloo", "Oval", "Angel", "Temple", "Moorgate", "Pimlico"]
    stacks = " | ".join(f"@set stack {station} Re" for station in stations)
    claims = " ".join(f"[Claiming Token from {station}]" for station in stations)
    play = f"Rushton : [Game Time: +0400] {'[Line Change] ' * 9} Epping {claims}"
    setting = "@set Rushton lv 100 | @set Rushton tokens 9 Bk 9 Br | @amend line-change.repeats = 9"
    assert verdict(BALHAM, setting, stacks, play).outcome == "referee"
