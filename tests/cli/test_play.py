"""`nomic play`, through real key input."""

import os
import select
import subprocess
import sys
import time
from pathlib import Path

import pytest
from prompt_toolkit.document import Document
from support import BALHAM, TWO, game, record

import nomic
from nomic.cli.completion import PlayCompleter


class Terminal:
    def __init__(self, *arguments):
        self.keys, screen = os.openpty()
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1"}
        command = [sys.executable, "-m", "nomic", *arguments]
        self.process = subprocess.Popen(command, stdin=screen, stdout=screen, stderr=screen, env=environment)
        os.close(screen)
        self.unread = ""

    def type(self, keys, until):
        """Press keys, and wait for some text to appear."""
        os.write(self.keys, keys.encode())
        patience = time.monotonic() + 60
        while until not in self.unread:
            assert time.monotonic() < patience, self.unread
            if select.select([self.keys], [], [], 1)[0]:
                self.unread += os.read(self.keys, 65536).decode(errors="replace")
        self.unread = self.unread.partition(until)[2]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_sitting_against_a_bot(tmp_path):
    file = tmp_path / "game.mn"
    file.write_text(record(TWO), encoding="utf-8")
    terminal = Terminal("play", file, "--bot", "garden", "--seed", "1")
    try:
        terminal.type("", until="Rushton>")
        terminal.type("[Home: Cockf\t", until="osters")
        terminal.type("] Cockfosters [Token R\t", until="unning")
        terminal.type("\r", until="Turn 2")
        terminal.type("", until="Rushton>")
        assert [turn.player for turn in nomic.load(file).turns] == ["Rushton", "Garden"]
        assert nomic.load(file).turns[0].reading == "Rushton : [Home: Cockfosters] Cockfosters [Token Running]"
        for keys, shown in (
            ("Oval", "At LV 0"),
            ("hint", "Note:"),
            ("rule 1.9.1", "Blocks"),
            ("undo", "Took back: Rushton"),
        ):
            terminal.type(f"{keys}\r", until=shown)
            terminal.type("", until="Rushton>")
        os.write(terminal.keys, b"\x04")
        while terminal.process.poll() is None and select.select([terminal.keys], [], [], 1)[0]:
            try:
                os.read(terminal.keys, 65536)
            except OSError:
                break
        assert terminal.process.wait(60) == 0
    finally:
        terminal.process.kill()
        os.close(terminal.keys)
    assert file.read_text(encoding="utf-8") == record(TWO)


def test_piped_lines_work_too_and_a_slip_does_not_end_the_sitting(run):
    Path("game.mn").write_text(record(BALHAM), encoding="utf-8")
    done = run(
        "play",
        "game.mn",
        stdin=b"help\nto Narnia\nrule zzz\nundo\nmoves [LV+1]\nstate\n@set mc open\nClapham South\nGarden : Pass\n",
    )
    assert done.status == 0
    assert all(
        text in done.out for text in ("No Station", "No rule", "nothing to take back", "Clapham Common", "Token Table")
    )
    assert (
        Path("game.mn").read_text(encoding="utf-8").endswith("@set mc open\nRushton : Clapham South\nGarden : Pass\n")
    )


def test_undo_takes_back_a_directive_first(run):
    Path("game.mn").write_text(record(BALHAM), encoding="utf-8")
    run("play", "game.mn", stdin=b"Pass\n@set mc open\nundo\n")
    assert Path("game.mn").read_text(encoding="utf-8") == record(BALHAM, "Rushton : Pass")


def test_nobody_waits_for_the_real_clock_among_bots(run):
    Path("game.mn").write_text(record("@variants free-for-all", BALHAM), encoding="utf-8")
    run("play", "game.mn", "--bot", "Garden", "--seed", 0, stdin=b"Pass\nPass\nPass\n")
    assert [turn.player for turn in nomic.load("game.mn").turns] == ["Rushton", "Garden"] * 3


def test_bots_may_take_every_seat(run):
    Path("game.mn").write_text(record("@variants free-for-all", TWO), encoding="utf-8")
    assert "Won by" in run("play", "game.mn", "--bot", "Rushton", "--bot", "Garden=planner", "--seed", 0).out
    assert run("play", "game.mn", "--bot", "Gardn").status == 2


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Oval [shu", "[Shunting "),
        ("Oval [Shunting Gar", "Garden"),
        ("Oval [Shunting Garden to kings c", "King's Cross St. Pancras"),
        ("[LV+2] Clapham N", "Clapham North"),
        ("[Purchasing Harm", "Harmonica"),
        ("hi", "hint"),
    ],
)
def test_completion(typed, offered):
    completer = PlayCompleter(lambda: game(BALHAM), ["hint"])
    assert offered in [completion.text for completion in completer.get_completions(Document(typed), None)]


@pytest.mark.parametrize(
    ("typed", "offered", "withheld"),
    [
        ("[", "[Line Change]", "[Blocking "),
        ("Rushton : [Home: Oval] { Off: now } [", "[Line Change]", "[Blocking "),
        ("[LV+1] Clapham South [", "[Blocking ", "[Line Change]"),
        ("Pass [", "[Bonanza]", "[LV+"),
    ],
)
def test_only_the_actions_that_may_come_next_are_completed(typed, offered, withheld):
    found = [each.text for each in PlayCompleter(lambda: game(BALHAM), []).get_completions(Document(typed), None)]
    assert offered in found
    assert withheld not in found


def test_no_second_move_is_completed():
    assert not list(PlayCompleter(lambda: game(BALHAM), []).get_completions(Document("Oval [Knip] Cla"), None))


def test_a_sitting_gives_the_aim_the_actions_the_map_and_the_termini(run):
    Path("game.mn").write_text(record(BALHAM), encoding="utf-8")
    out = run("play", "game.mn", stdin=b"actions\nmap\nmap oval\ntermini\n").out
    assert out.startswith(game(BALHAM).aim)
    for text in ("[Line Change]", "Clapham South > Clapham Common", "From Oval", "Morden, 5 Stations away"):
        assert text in out
    assert "No Station" not in out
