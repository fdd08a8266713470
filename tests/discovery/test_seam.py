"""Another game, through the smaller seam: Nim, in which whoever takes the last of the heap wins."""

from pathlib import Path

import pytest
from support import verdict

from nomic.testing import check_random_play

NIM = '''
from nomic.plugin import Option, Outcome, Referee, Section, Variant, Verdict, hookimpl, unreadable

VARIANT = Variant("""
[ruleset]
id = "nim"
name = "Nim"
summary = "Take one to three."
[rule.N1]
title = "Taking"
text = "A and B take turns to take one to three."
""")


class Nim(Referee):
    def start(self):
        return 10, "A"

    def set_up(self, players):
        return []

    def direct(self, state, directive, envelope):
        heap, side = directive.value.split()
        return int(heap), side

    def read(self, text):
        side, _, number = (part.strip() for part in text.partition(":"))
        if not number.isdigit():
            raise unreadable("Write a number.")
        return side, int(number)

    def check_form(self, state, text):
        return Verdict(Outcome.WELL_FORMED, self.read(text)[0], text)

    def judge(self, state, text, envelope):
        side, number = self.read(text)
        if side != state[1] or not 1 <= number <= min(3, state[0]):
            raise self.rules.illegal("N1", f"{state[1]} must take one to three.")
        return (state[0] - number, "B" if side == "A" else "A"), Verdict(player=side, reading=text)

    def moves(self, state, after, envelope):
        return [Option(f"{state[1]}: {number}", state[1]) for number in range(1, min(3, state[0]) + 1)]

    def sections(self, state):
        return [Section("Heap", [("o" * state[0],)])]

    def position(self, state):
        return ["@heap {} {}".format(*state)]

    def describe(self, state):
        return {"heap": state[0], "to_play": state[1], "winners": [] if state[0] else ["B" if state[1] == "A" else "A"]}


@hookimpl
def referee(rules):
    return Nim(rules)
'''


@pytest.fixture(autouse=True)
def nim(install):
    install("nim", NIM)


def test_the_commands_serve_another_game(run):
    assert run("new", "nim.mn", "--variant", "nim").status == 0
    assert run("post", "nim.mn", "A: 3").status == 0
    assert run("check", "B: 4", "--game", "nim.mn", "--json").json["problems"][0]["rule"] == "N1"
    assert "\nooooooo\n" in run("state", "nim.mn").out
    assert run("replay", "nim.mn", "--json").json["state"]["heap"] == 7
    assert "Taking" in run("rules", "--game", "nim.mn").out
    assert Path("nim.mn").read_text().endswith("A: 3\n")


def test_it_passes_the_random_play_test():
    assert check_random_play(["nim"]).winners


def test_it_combines_with_no_variant():
    assert "cannot be played together" in verdict("@variants nim, short-game").problems[0].message


def test_its_faults_are_named_as_its_own():
    assert "The plugin nim is broken (ValueError" in verdict("@variants nim | @heap big").problems[0].message
