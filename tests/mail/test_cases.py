"""The made-up messages in `mail/`. A case gives the Plays that it `adds` to a `game`, its `turns`, or who is `to_play`."""

import re
import tomllib

import pytest
from support import ROOT

import nomic

FOLDER = ROOT / "tests" / "mail" / "messages"
CASES = tomllib.loads((FOLDER / "cases.toml").read_text(encoding="utf-8"))["case"]


def cases(key):
    return pytest.mark.parametrize("case", [case for case in CASES if key in case], ids=lambda case: case["file"])


def readings(record):
    return [turn.reading for turn in nomic.loads(record).turns]


@cases("adds")
def test_the_plays_that_mail_adds(run, tmp_path, case):
    before = (FOLDER / case["game"]).read_text(encoding="utf-8")
    wanted = readings(before + "\n".join(case["adds"]))
    record = run("import", str(FOLDER / case["file"]), "--game", str(FOLDER / case["game"]), "--json").json["record"]
    assert readings(record) == wanted
    if "posted" in case:
        assert re.findall(r"(?m)^@posted (.{10})", record) == case["posted"]
    (live := tmp_path / "live.mn").write_text(before, encoding="utf-8")
    for _ in range(2):
        run("import", str(FOLDER / case["file"]), "--into", str(live))
        assert readings(live.read_text(encoding="utf-8")) == wanted


@cases("turns")
def test_a_whole_game(run, case):
    assert len(readings(run("import", str(FOLDER / case["file"]), "--json").json["record"])) == case["turns"]


@cases("to_play")
def test_the_gsd_that_is_read(run, case):
    assert run("state", str(FOLDER / case["file"]), "--json").json["state"]["to_play"] == case["to_play"]
