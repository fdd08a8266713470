"""A Game is a value: equal to its like, safe to share, fit to be pickled, and gone when it is dropped."""

import gc
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import BALHAM, EXAMPLES, ROOT, forget_plugins, game

import nomic
from nomic.model.phrase import Vocabulary
from nomic.model.rules import Ruleset

RECORDS = [EXAMPLES / "house-rules.mn", *sorted((ROOT / "tests" / "edition-1").glob("*.mn"))]


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_eight_threads_load_one_game(path):
    earlier = nomic.load(path)
    forget_plugins()
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(nomic.load, [path] * 8)) == {earlier}


def test_threads_share_a_game():
    shared = game(BALHAM, "@set Rushton lv 9 | @set Garden blocking Bank")
    drafts = ["[Line Change] " * changes for changes in range(4)] * 2
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(shared.legal_moves, drafts)) == list(map(shared.legal_moves, drafts))


def test_a_pickled_game_plays_on_in_another_process():
    games = list(map(nomic.load, RECORDS))
    script = "import pickle, sys; sys.stdout.buffer.write(pickle.dumps([(g, g.gsd(), g.legal_moves()[:3]) for g in pickle.load(sys.stdin.buffer)]))"
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(games), capture_output=True, check=True)
    assert pickle.loads(done.stdout) == [(each, each.gsd(), each.legal_moves()[:3]) for each in games]


def test_games_with_house_rules_leave_nothing_behind():
    def alive():
        gc.collect()
        return sum(isinstance(each, Vocabulary | Ruleset) for each in gc.get_objects())

    def play(number):
        game(BALHAM, f"@amend tea.phrase = Tea {number} | Rushton : [Tea {number}] Pass")

    play(0)
    before = alive()
    for number in range(1, 30):
        play(number)
    assert alive() <= before


def test_enacting_an_action_makes_one_row_and_not_the_whole_table(monkeypatch):
    game(BALHAM, "Rushton : Pass")
    made, row = [], Ruleset._row
    monkeypatch.setattr(Ruleset, "_row", lambda rules, id: made.append(id) or row(rules, id))
    game(BALHAM, *(f"@amend tea-{n}.phrase = Tea {n}" for n in range(50)), "Rushton : [Tea 7] Pass")
    assert len(made) == 50
