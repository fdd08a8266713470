"""Voters see what a proposal would do, under the rules now in force."""

import json
import subprocess
import sys

import pytest
from support import game, record

import nomic
from nomic.game import open_proposals
from nomic.game.open_proposals import meanings

THREE = "@players Rushton, Garden, Cryer"
TIPS = '@propose Cryer "Tips": enact "Tips": after a move i gain a blue'
WAGES = '@propose Garden "Wages": enact "Wages": when a Turn ends, I gain 1 Red'
SAID = "It would add rule 5.1, Tips. After each Move, the mover gains 1 Blue."


def passed(played, number):
    for name in ("Rushton", "Garden", "Cryer"):
        played = played.direct(f"@vote {number} {name} FOR")
    return played.direct(f"@count {number}")


def test_two_unnumbered_proposals_give_two_rules():
    both = game(THREE).direct(TIPS).direct(WAGES)
    assert meanings(both)["1"] == (SAID,)
    one = passed(both, 2)
    assert meanings(one) == {"1": (SAID.replace("5.1", "5.2"),)}
    two = passed(one, 1)
    for each in (two, nomic.loads(two.record()), nomic.loads(two.gsd())):
        assert each.describe()["enacted"] == {"5.1": "Wages", "5.2": "Tips"}


def test_it_names_a_rule_that_has_since_taken_the_number():
    played = game(THREE).direct(TIPS.replace("enact", "enact 5.1")).direct(WAGES)
    assert meanings(passed(played, 2))["1"][0].startswith("It would replace rule 5.1, Wages, with a new one, Tips.")


@pytest.mark.parametrize(
    ("change", "since"),
    [("repeal P562", "@repeal tithe"), ('enact "T": after a Move, Player "Garden" gains 1 Red', "@resign Garden")],
)
def test_it_warns_of_a_change_that_can_no_longer_be_made(change, since):
    played = game("@edition 3", THREE, "@adopt tithe").direct(f'@propose Cryer "T": {change}')
    assert meanings(played)["1"][0].startswith("It would")
    assert meanings(played.direct(since))["1"][0].startswith("As things stand it could not take effect.")


def test_it_is_worked_out_once_and_only_when_shown(monkeypatch):
    asked = []
    monkeypatch.setattr(open_proposals, "said_back", lambda *_: asked.append(1) or ["Said."])
    played = nomic.loads(record(THREE, TIPS.replace("Tips", "Counted")))
    played.gsd(), played.describe()
    assert not asked
    later = played.play("Rushton : [Home: Oval] Oval").direct("@vote 1 Garden FOR")
    assert meanings(played) == meanings(later) == meanings(nomic.loads(later.record()))
    assert len(asked) == 1


@pytest.mark.parametrize("form", ["plain", "rich", "bbcode", "markdown"])
def test_state_shows_both_wordings(run, tmp_path, form):
    (file := tmp_path / "game.mn").write_text(record("@edition 3", THREE, TIPS))
    shown = run("state", str(file), "--format", form).out
    assert f'Cryer wrote: enact "Tips": after a move i gain a blue {SAID}' in " ".join(shown.split())
    if form != "rich":
        assert nomic.loads(shown).state == nomic.load(file).state


@pytest.mark.parametrize(
    "words",
    ["GAME STATE DOCUMENT " + "-" * 70, "End of the Game State Document. " + "x" * 70, "@players A, B " + "x" * 70],
)
def test_no_words_stop_what_state_prints_from_reading_back(run, tmp_path, words):
    played = game("@edition 3", THREE).direct(f'@propose Cryer "{words[:19]}": adopt tithe {{ {"x" * 70} {words} }}')
    (file := tmp_path / "game.mn").write_text(played.record())
    assert nomic.loads(run("state", str(file)).out).state == played.state


@pytest.mark.parametrize("edition", [1, 2])
def test_an_earlier_editions_gsd_comes_alone_but_its_json_has_the_meaning(run, tmp_path, edition):
    (file := tmp_path / "game.mn").write_text(record(f"@edition {edition}", THREE, TIPS))
    assert run("state", str(file)).out == nomic.load(file).gsd()
    assert json.loads(run("state", str(file), "--json").out)["state"]["proposals"]["1"]["meaning"] == [SAID]


@pytest.mark.parametrize("head", ["@", '@propose Cryer "T": ', '@emergency Cryer "T": adopt tithe; '])
def test_direct_gives_a_refused_rule_back_mended(run, tmp_path, head):
    (file := tmp_path / "game.mn").write_text(record(THREE))
    said = run("direct", str(file), f'{head}enact "T": after a Move, I become Tired').out
    mended = said.partition("This would be legal:")[2].strip()
    assert "a flag called Tired" in mended
    assert "Added to" in run("direct", str(file), mended).out


def test_a_proposal_of_no_rule_does_not_load_the_language():
    text = record(THREE, '@propose Cryer "T": amend opening-mc.cost = 2 Go')
    script = f"""
import sys, nomic
from nomic.game.open_proposals import meanings
print(*meanings(nomic.loads({text!r}))["1"], [name for name in sys.modules if "rule_language" in name])
"""
    said = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert said.strip() == "It would change opening-mc.cost from 3 Go to 2 Go. []"
