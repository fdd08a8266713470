import shutil
import subprocess
import sys

import pytest
from support import BALHAM, EXAMPLES, HEAD, PLAIN, TWO, forget_plugins, game, verdict

import nomic
from nomic.discovery import installed
from nomic.testing import check_random_play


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
        (PLAIN + "@hookimpl\ndef check_play(turn):\n  1 / 0", "plugin_odd.py, line 15"),
        (PLAIN + "import sys\n@hookimpl\ndef check_play(turn): sys.exit()", "SystemExit"),
        (PLAIN + "@hookimpl\ndef terrain(turn): return 42", "should give a list of Blocked"),
        (PLAIN + "@hookimpl\ndef special_moves(turn): return ['Oval']", "plugin_odd.py, line 13"),
        (PLAIN + "@hookimpl\ndef read_name(): return 'Rushton'", "should give Author"),
        (PLAIN + "@hookimpl\ndef terrain(turn): yield Blocked('Narnia', 'X1', '')", "Narnia"),
        (PLAIN + "@hookimpl\ndef start_turn(turn): turn.update(turn.mover, lv='fast')", "TypeError"),
        (PLAIN + "@hookimpl(wrapper=True)\ndef terrain(): yield; return 7", "gave 7"),
        (PLAIN + "@hookimpl(wrapper=True)\ndef check_play(): yield; 1 / 0", "plugin_odd.py, line 14"),
        (PLAIN + "@hookimpl(wrapper=True)\ndef check_play(): pass", "generator"),
        (
            PLAIN + "@hookimpl\ndef map_change(): return MapChange(links=(('Morden', 'Chatelet'),))",
            "'Chatelet', which is not on the Map), at",
        ),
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


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (HEAD % ("suspends = ['1.10.99']", ""), "suspends 1.10.99, which is no clause"),
        (HEAD % ("changes = ['1.10.99']", ""), "changes 1.10.99, which is no clause"),
        (PLAIN + "@action('home')\ndef home(turn): pass", "code for the Action home, which vanilla has declared"),
        (PLAIN + "@slot('station')\ndef station(table, text): pass", "the slot station"),
        (PLAIN + "@directive('set mc open')\ndef opened(table): pass", "the directive @set mc open"),
        (HEAD % ("[hop]\nrule = 'X1'\nphase = 'pre'", "hop: Knip"), "is read as knip"),
        (HEAD % ("", "hop, high: high"), "a choice to hop"),
        (HEAD % ("[peak]\nrule = 'X1'\nfrom = 'dawn'", ""), "replaces peak.from"),
        (PLAIN + "@hookimpl\ndef map_change(): return MapChange(lines=('M1',))", "adds the Line M1"),
        (PLAIN + "@hookimpl\ndef map_change(): return MapChange(finished=('NT',))", "finishes the Line NT"),
    ],
)
def test_what_has_no_effect_is_reported_and_the_plugin_still_loads(install, run, source, said):
    install("odd", source)
    assert verdict("@variants odd", BALHAM, "Rushton : Clapham South")
    for shown in (run("variants").out, run("rules", "--variant", "odd").out):
        assert "The plugin odd " in shown
        assert said in shown


def test_a_second_package_with_our_id_is_reported_and_passed_over(install, run):
    install("short-game", PLAIN.replace('"odd"', '"short-game"'))
    assert str(game("@variants short-game", TWO).state.rules["opening-mc.cost"]) == "1 Gold"
    for shown in (run("variants").out, run("rules", "--variant", "short-game").out):
        assert "plugin_short_game also has the id short-game" in shown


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


def test_a_game_of_a_bundled_variant_searches_for_no_other():
    code = "import sys, nomic; nomic.new_game(['A', 'B'], ['long-game']); print('importlib.metadata' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_each_bundled_variant_is_the_module_of_its_entry_point():
    ours = {id: point for id, point in installed.entry_points("nomic.variants").items() if "nomic_var" in point.value}
    assert len(ours) > 10
    assert {id: installed.load(id).modules[0] for id in ours} == {id: point.load() for id, point in ours.items()}
