"""The plain GSD reads back. The random-play test holds that for every Variant; these are the awkward cases."""

import textwrap
from pathlib import Path

import pytest
from breaches.vanilla import FREE, PACHISI, TEAMS
from support import BALHAM, EXAMPLES, TWO, conformance_cases, game

import nomic

GAME = nomic.load(EXAMPLES / "richer-rules.mn")


def reply(gsd, mark="> "):
    quoted = "".join(f"{mark}{line}".rstrip() + "\n" for line in gsd.splitlines())
    return f"Subject: Re: Game 10\n\nDrone : Pass\n\nOn Tuesday, Trellis wrote:\n{quoted}\n-- \nRushton\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{TWO} | @resign Garden",
        f"{BALHAM} | @inactive Rushton | @inactive Garden",
        f"{BALHAM} | @posted 1999-09-14T10:00:07Z | Rushton : Timeout | @posted 1999-09-15 | @by Rushton | @allow",
        f"{TWO} | @amend tea.phrase = Tea with {{player}} | @amend tea.cost = 1 Any | @amend tea.cost.provenance = proposed | @amend rule.1.8.text = {'long words ' * 30}",
        f"{TWO} | @amend stacks.height = 8 | @set stack Heathrow Terminals 1, 2, 3 ReReReReReReRe | @amend holy.stations = none",
        f"{TEAMS} | @resign Garden | @agreed",
        f"{PACHISI} | @join Cryer | @set Cryer-4 at Bank (CN) | @set Rushton-2 finished",
        f"{FREE} | @posted 1999-09-13 | Rushton : Pass [Knip] | Garden : Pass | @posted 1999-09-20 | @set last play 1999-09-14 | @force Garden",
        f"{FREE} | @join Cryer | @set Cryer at Oval | @posted 1999-09-14 | Garden : Pass [Blocking Canons Park] [Knip] | @resign Garden",
        f"@variants solipsism | {TWO} | Rushton : [Home: Oval] Oval",
        "@game " + "A long title " * 12 + " | @players " + ", ".join(f"Player number {n}" for n in range(30)),
    ],
)
def test_an_awkward_position_reads_back(text):
    played = game(text)
    again = nomic.loads(played.gsd())
    assert (again.state, again.title, again.sections()[-2]) == (played.state, played.title, played.sections()[-2])


def test_every_conformance_position_reads_back():
    for case in conformance_cases():
        if case["verdict"] == "legal":
            played = nomic.loads(case["game"])
            assert nomic.loads(played.gsd()).state == played.state, case["name"]


@pytest.mark.parametrize("mark", ["", "> ", ">", "> > ", "    ", "  GS> "])
def test_a_gsd_in_a_reply_serves_as_the_game(run, mark):
    Path("reply.txt").write_text(reply(GAME.gsd(), mark), encoding="utf-16")
    assert run("state", "reply.txt", "--json").json["state"] == GAME.describe()
    assert run("check", "Drone : [LV+1] Neasden", "--game", "reply.txt").status == 0


def test_a_rewrapped_gsd_reads_back():
    rewrapped = "\n".join(
        textwrap.fill(line, 45, break_long_words=False, break_on_hyphens=False) for line in GAME.gsd().splitlines()
    )
    assert nomic.loads(reply(rewrapped)).state == GAME.state


def test_a_double_spaced_gsd_reads_back():
    assert nomic.loads(GAME.gsd().replace("\n", "\n\n")).state == GAME.state


def test_the_least_quoted_gsd_is_the_newest():
    assert nomic.loads(reply(GAME.at_turn(3).gsd()) + GAME.gsd()).state == GAME.state
    assert "second GSD" in nomic.replay(GAME.at_turn(3).gsd() + GAME.gsd()).verdict.problems[0].message


def test_a_record_starts_from_a_gsd_with_its_house_rules(run):
    party = nomic.load(EXAMPLES / "house-rules.mn").at_turn(3)
    Path("gsd.txt").write_text(party.gsd(), encoding="utf-8")
    assert "nomic new FILE --from" in run("post", "gsd.txt", "Garden : Pass").out
    assert run("new", "on.mn", "--from", "gsd.txt").status == 0
    assert "as Turn 4" in run("post", "on.mn", "Garden : Pass [Tea Break] [Opening MC]").out


@pytest.mark.parametrize(
    ("old", "new", "where"),
    [
        ("| Garden  |  1 |  3 |", "| Garden  |  1 | 30 |", "| Garden  |  1 | 30 |"),
        ("Neasden (JL)  ", "Kilburn (JL)  ", "Kilburn (JL)"),
        ("To play: Drone", "To play: Garden", "To play: Garden"),
        ("The Bridges are Up.\n", "", "The Circle Line"),
        ("@set Garden lv 1", "@set Garden lv 2", "| Garden  |  1 |"),
        ("@set Garden lv 1", "@set Garden lv x", "@set Garden lv x"),
    ],
)
def test_an_edit_is_pointed_at(old, new, where):
    text = reply(GAME.gsd().replace(old, new))
    ruling = nomic.replay(text).verdict
    assert ruling.outcome == "unreadable"
    assert where in text.splitlines()[ruling.problems[0].line - 1]


@pytest.mark.parametrize(
    ("edited", "due"), [("To play: Garden", '"To play: Drone"'), ("To play: Drone, soon", "nothing more")]
)
def test_an_edit_is_told_what_was_due(edited, due):
    ruling = nomic.replay(GAME.gsd().replace("To play: Drone", edited)).verdict
    assert ruling.problems[0].message.endswith(f"gives {due}.")


def test_a_gsd_that_is_cut_short_says_so():
    assert "cut short" in nomic.replay(GAME.gsd()[:-200]).verdict.problems[0].message


def test_a_note_that_holds_a_gsd_is_only_a_note():
    start = game("Rushton : [Home: Oval] Oval | Garden : [Home: Epping] Epping")
    played = start.play(f"Rushton : Pass {{ Note:\n{GAME.gsd()} }}")
    assert nomic.loads(played.record()).state == played.state
