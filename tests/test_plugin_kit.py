import shutil
import subprocess
import sys

import pytest
from conftest import forget_plugins
from support import BALHAM, EXAMPLES, TWO, game, verdict

import nomic
from nomic.testing import check_random_play

HEAD = '''
from nomic.plugin import *
VARIANT = Variant("""
[ruleset]
id = "odd"
name = "Odd"
summary = ""
[rule.X1]
title = "X"
text = "X"
%s
""", "%s")
'''
PLAIN = HEAD % ("", "")


def test_the_example_variant_installs_and_plays(site, tmp_path):
    source = shutil.copytree(EXAMPLES / "night-bus", tmp_path / "source")
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    forget_plugins()
    start = game("@variants night-bus", BALHAM)
    assert start.play("Rushton : [Bus to Neasden] Neasden").state.players["Rushton"].tokens["Br"] == 1
    assert start.play("Rushton : [Line Change] Tooting Bec").state.players["Rushton"].tokens["Bk"] == 2
    assert start.check("Rushton : [Bus to Bank] Bank (NT)").problems[0].rule == "NB1"
    assert nomic.check("Rushton : [Bus to Oval] Oval").assumed_variants == ("night-bus",)
    assert check_random_play(["night-bus"]).turns
    assert len((source / "night_bus.py").read_text(encoding="utf-8").splitlines()) < 60


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("import nothing_of_the_kind", "ModuleNotFoundError"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(1)", "SystemExit"),
        ("", "VARIANT"),
        (HEAD % ("oops", ""), "TOML"),
        (HEAD % ("[hop]\nrule = 'X9'\nphase = 'pre'", "hop: Hop"), "cites no rule"),
        (HEAD % ("[hop]\nrule = 'X1'\nphase = 'pre'", ""), "no phrase"),
        (HEAD % ("[hop]\nrule = 'X1'\nphase = 'pre'", "hop: Hop {where}"), "no slot"),
        (HEAD % ("", "hop: Hop"), "no row"),
        (PLAIN + "@hookimpl\ndef chek_play(turn): pass", "chek_play"),
        (PLAIN + "@hookimpl\ndef check_play(tern): pass", "tern"),
        (PLAIN + "@hookimpl\ndef check_play(turn): 1 / 0", "ZeroDivisionError"),
        (PLAIN + "@hookimpl\ndef terrain(turn): yield {}['x']", "KeyError"),
        (PLAIN + "@hookimpl\ndef check_play(turn): raise turn.illegal('X2', 'no such rule')", "X2"),
    ],
)
def test_a_broken_plugin_is_named_and_harms_no_other_game(install, run, source, said):
    install("odd", source)
    message = verdict("@variants odd", BALHAM, "Rushton : Clapham South").problems[0].message
    assert "The plugin odd is broken" in message
    assert said in message
    assert verdict("@variants short-game", BALHAM, "Rushton : Clapham South")
    assert "No Station" in nomic.check("Rushton : Narnia").problems[0].message
    assert run("variants").status == 0


def test_two_replacements_of_one_figure_conflict(install):
    install("odd", HEAD % ("[opening-mc]\nrule = 'X1'\ncost = '2 Go'", ""))
    assert "each replaces opening-mc.cost" in verdict("@variants odd, short-game", TWO).problems[0].message


def test_a_broken_command_is_named_and_harms_no_other(install, run):
    install("oops", "1 / 0", "nomic.commands", ":command")
    assert "plugin_oops:command is broken" in run("oops", "--anything").out
    assert "tournament" in run("--help").out


def test_the_random_play_test_can_fail(install):
    install("odd", PLAIN + "@hookimpl\ndef check_play(turn): raise turn.illegal('X1', 'Never.')")
    with pytest.raises(AssertionError, match="no legal Play"):
        check_random_play(["odd"])
