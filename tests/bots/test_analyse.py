"""`nomic analyse`."""

from pathlib import Path

import pytest
from support import EXAMPLES, TWO, record

import nomic
from nomic.bots.analysis import analyse

RICH = "@set Rushton at Camden Town | @set Rushton tokens 3 Go"
# Garden is next to MC, and could Block it.
GUARDED = f"@players Garden, Rushton | {RICH} | @set Garden at Euston (NT)"


def findings(*parts):
    return analyse(nomic.replay(record(*parts))).findings


def test_a_missed_win_comes_with_a_play_that_wins():
    start = f"{TWO} | {RICH} | @set Garden at Epping"
    [found] = findings(start, "Rushton : Pass")
    assert found[:3] == (1, "missed-win", "Rushton")
    assert nomic.loads(record(start, found.play)).winners == ("Rushton",)
    assert findings(start, found.play) == []


def test_an_allowed_win_comes_with_the_win_and_a_defence():
    [found] = findings(GUARDED, "Garden : Pass")
    assert found[:3] == (1, "allowed-win", "Garden")
    assert nomic.loads(record(GUARDED, "Garden : Pass", found.play)).winners == ("Rushton",)
    assert nomic.loads(record(GUARDED, found.better)).winning_play() is None


def test_nobody_is_blamed_for_what_no_legal_play_could_stop():
    start = f"@players Garden, Rushton | {RICH} | @set Garden at Epping | @set Garden tokens none"
    assert findings(start, "@allow | Garden : Debden") == []


def test_a_team_mates_win_is_no_blunder():
    teams = "@variants team-play | @players Garden (Up), Rushton (Up), Cryer (Down), Trellis (Down)"
    assert findings(teams, RICH, "@set Garden at Euston (NT) | Garden : Pass") == []


def test_the_copy_has_the_findings_once_and_is_the_same_game(run):
    Path("g.mn").write_text(record(GUARDED, "Garden : Pass | @instead | Garden : Pass [Knip] | @end | Rushton : Pass"))
    done = run("analyse", "g.mn", "-o", "a.mn", "--json")
    assert [(each["turn"], each["kind"]) for each in done.json["findings"]] == [(1, "allowed-win"), (2, "missed-win")]
    copy = nomic.replay(Path("a.mn").read_text())
    assert (copy.verdict.problems, copy.game.state) == ((), nomic.load("g.mn").state)
    assert [len(turn.variations) for turn in copy.game.turns] == [2, 1]
    assert all("nomic analyse" in turn.notes[0] for turn in copy.game.turns)
    run("analyse", "a.mn", "-o", "b.mn")
    assert Path("b.mn").read_text() == Path("a.mn").read_text()
    assert run("analyse", "g.mn", "-o", "g.mn").status == 2


@pytest.mark.parametrize("name", ["trainblock", "infrastructure", "free-for-all", "pachisi-crescent"])
def test_other_games_are_analysed(run, name):
    done = run("analyse", EXAMPLES / "variants" / f"{name}.mn")
    assert (done.status, "Findings" in done.out) == (0, True)


def test_estimates_are_called_so_and_a_fragment_is_refused(run):
    assert "estimate" in run("analyse", EXAMPLES / "house-rules.mn").out
    assert run("analyse", "-", stdin=b"Cryer : [LV+2] Angel (NT)\n").status == 2
