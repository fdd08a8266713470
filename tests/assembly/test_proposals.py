"""Section 0: proposals, votes, the week, the count and Kudos."""

import random
from datetime import UTC, datetime

import pytest
from support import TWO, game, record, verdict

import nomic
from nomic.notation.records import Record
from nomic.speaker.door import Door
from nomic.speaker.writers import SPEAKER

THREE = "@players Rushton, Garden, Cryer"
FIVE = f"{THREE}, Trellis, Lyttleton"
CHEAPER = 'Cryer "Cheaper": amend opening-mc.cost = 2 Go'
TUESDAY = "@posted 1999-09-14T10:00Z"
HOME = "Rushton : [Home: Oval] Oval"


def at(day, hour=0):
    return datetime(1999, 9, day, hour, tzinfo=UTC)


def proposal(played, number="1"):
    return played.describe()["proposals"][number]


def votes(number, **cast):
    return " | ".join(f"@vote {number} {name} {vote}" for name, vote in cast.items())


@pytest.mark.parametrize(
    "directive",
    [
        '@propose Cryer "T":\nenact 1.7.60 "Buffers": { Prose. }',
        "@propose Cryer \u201cOne\nRushton : # two\u201d: adopt tithe",
        '@emergency Cryer "T": adopt tithe { a\n\n@count 1\nGarden : Pass # b }',
        "@buzz Garden 1: it is wrong\nfor this reason: it is slow",
        '@buzz Garden 1: a 6" gap',
    ],
)
def test_prose_runs_on_as_far_as_the_next_play(directive):
    entries = list(Record(f'{THREE}\n{directive}\nRushton: Pass\n@propose Cryer "U": adopt tithe').entries())
    assert [entry.text for entry in entries[1:3]] == [directive, "Rushton: Pass"]
    assert entries[1].value == " ".join(directive.split()[1:])


@pytest.mark.parametrize("tail", ["{ a\n\n@resign Garden\nRushton : Pass }", "# it's \"odd {", '{ 6" }'])
def test_a_players_text_is_one_entry(tail):
    played = game(THREE).direct(f"@propose {CHEAPER} {tail}").play(HOME + ' {Note: "x" }')
    assert [entry.kind for entry in Record(played.record()).entries()] == ["directive", "directive", "play"]
    assert nomic.loads(played.record()).state == played.state


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{CHEAPER} {{ open", "never closed"),
        (f"{CHEAPER}; set Cryer lv 3", "not a change"),
        ('Cryer "T": ruleset house.toml', "not a change"),
        ('Cryer "T": { only talk }', "at least one change"),
        ("Cryer: adopt tithe", "a title"),
        (f"{CHEAPER} {{ {'long ' * 1700} }}", "8,000"),
        (f"{CHEAPER} {{ \x1b }}", "control character"),
    ],
    ids=range(7),
)
def test_what_cannot_be_proposed(text, said):
    with pytest.raises(nomic.Refusal, match=said):
        game(THREE).direct(f"@propose {text}")


def test_a_refusal_points_at_its_change():
    [problem] = verdict(THREE, f"@propose {CHEAPER}; @amend nothing = 1").problems
    assert problem.source[problem.column - 1 :] == "amend nothing = 1"


def test_changes_are_parted_and_an_enactment_keeps_the_comment():
    rule = 'enact 1.7.60 "Buffers; adopt": [Buffers] is a Post-Move Action; then I gain 1 Green { Why; repeal it }'
    played = game(THREE, f"@propose {CHEAPER}; @adopt tithe; {rule}", votes(1, Cryer="FOR", Garden="FOR"), "@count 1")
    assert proposal(played)["changes"] == ["amend opening-mc.cost = 2 Go", "adopt tithe", rule]
    assert proposal(played)["comment"] == "Why; repeal it"
    assert "Why; repeal it" in played.state.rules.clauses["1.7.60"].text


def test_a_slot_is_not_a_comment():
    played = game(THREE, '@propose Cryer "Tea": amend tea.phrase = Tea with {player}')
    assert proposal(played)["changes"] == ["amend tea.phrase = Tea with {player}"]


def test_changes_are_made_together_or_not_at_all():
    stale = game(THREE, f"@propose {CHEAPER}; adopt tithe", votes(1, Cryer="FOR", Garden="FOR"), "@adopt tithe")
    assert nomic.loads(stale.gsd()).state == stale.state
    assert "adopted already" in " ".join(stale.preview("@count 1"))
    counted = stale.direct("@count 1")
    assert (proposal(counted)["status"], counted.state.rules) == ("failed", stale.state.rules)


@pytest.mark.parametrize(
    ("made", "closes"),
    [("16T11:59", "23T12:00"), ("16T12:00", "30T12:00"), ("12T00:00", "23T12:00"), ("16T12:30+01:00", "23T12:00")],
)
def test_the_week(made, closes):
    assert proposal(game(THREE, f"@posted 1999-09-{made}", f"@propose {CHEAPER}"))["closes"] == f"1999-09-{closes}Z"


@pytest.mark.parametrize(
    ("lines", "status", "kudos"),
    [
        (votes(1, Cryer="FOR", Garden="FOR", Rushton="AGAINST"), "passed", 3),
        (votes(1, Cryer="FOR", Garden="FOR", Rushton="FOR") + " | @inactive Garden | @resign Rushton", "failed", -3),
        (votes(1, Cryer="PASS", Garden="PASS", Rushton="PASS"), "failed", -3),
        ("@amend proposals.quorum-percent = 20 | @vote 1 Garden FOR", "passed", 4),
        (
            "@amend proposals.majority-percent = 67 | " + votes(1, Cryer="FOR", Garden="FOR", Trellis="AGAINST"),
            "failed",
            -3,
        ),
    ],
)
def test_the_count(lines, status, kudos):
    played = game(FIVE, f"@propose {CHEAPER}", lines, "@count 1")
    assert (proposal(played)["status"], played.describe()["players"]["Cryer"]["kudos"]) == (status, kudos)


def test_an_early_count():
    timed = FIVE, TUESDAY, f"@emergency {CHEAPER}", votes("E1", Garden="FOR", Rushton="PASS")
    assert not verdict(*timed, "@count E1")
    assert verdict(*timed, "@vote E1 Trellis PASS | @count E1")
    assert verdict(THREE, *timed[1:], "@count E1")
    assert "week was not checked" in " ".join(game(THREE, f"@propose {CHEAPER}").preview("@count 1"))


@pytest.mark.parametrize(
    ("lines", "now", "due"),
    [
        (f"{TUESDAY} | @propose {CHEAPER}", at(23, 11), []),
        (f"{TUESDAY} | @propose {CHEAPER}", at(23, 12), ["1"]),
        (f"@propose {CHEAPER} | @vote 1 Garden FOR", at(30), []),
        (f"@propose {CHEAPER} | {votes(1, Cryer='FOR', Garden='FOR', Rushton='PASS')}", at(1), ["1"]),
        (f"{TUESDAY} | {HOME} | @propose {CHEAPER} | @vote 1 Cryer FOR", at(30), []),
        (f"{TUESDAY} | {HOME} | @posted 1999-01-01 | @propose {CHEAPER} | @vote 1 Cryer FOR", at(15), []),
        (f"@inactive Garden | @inactive Rushton | {TUESDAY} | @propose {CHEAPER} | @vote 1 Cryer FOR", at(15), []),
        (f"@inactive Garden | @inactive Rushton | {TUESDAY} | @emergency {CHEAPER}", at(15), []),
        (f"{TUESDAY} | @emergency {CHEAPER} | @vote E1 Garden FOR", at(15, 10), ["E1"]),
    ],
)
def test_what_a_program_may_count(lines, now, due):
    played = game(THREE, lines)
    assert played.due_proposals(now) == nomic.loads(played.gsd()).due_proposals(now) == due


def test_a_waiting_time_is_not_a_proposals():
    played = directed(game(THREE, "@posted 1999-01-01"), f"@propose {CHEAPER}", at(14))
    assert proposal(played)["closes"] == "1999-09-23T12:00Z"


def test_votes_leave_the_deadline_alone():
    played = game(THREE, TUESDAY, HOME)
    voted = directed(directed(played, f"@propose {CHEAPER}", at(15)), "@vote 1 Garden FOR", at(16))
    assert voted.deadline == played.deadline is not None


def test_the_gsd_is_silent_until_section_zero_is_used():
    assert "Kudos" not in game(THREE).gsd()
    assert game(THREE).describe()["proposals"] == {}


@pytest.mark.parametrize("seed", range(6))
def test_any_words_survive_the_gsd(seed):
    chance = random.Random(seed)
    words = ["#", "#x", "@turns 9", ">", "a>", "|", ";", "\\", "\\@", "x" * 90, "@" * 80, "Rushton :", "[/code]", "--"]
    words += ["End of the Game State Document.", "GAME STATE DOCUMENT", "Position", "word"]
    title, prose = " ".join(chance.choices(words[:9], k=20)), " ".join(chance.choices([*words, '"'], k=200))
    played = game(FIVE, TUESDAY).direct(f'@propose Cryer "{title}": adopt tithe {{ {prose} }}')
    played = played.direct(f'@enact 1.7.60 "{title}": {{ {prose} }}').direct(f"@emergency {CHEAPER}")
    for line in ("@vote 1 Garden FOR", "@vote E1 Garden AGAINST", "@posted 1999-09-20", "@count E1", "@resign Garden"):
        played = played.direct(line)
    for text in (played.gsd(), played.gsd(form="bbcode"), "> " + played.gsd().replace("\n", "\n> ")):
        again = nomic.loads(text)
        assert again.state == played.state
        assert nomic.loads(again.record()).state == played.state
    assert proposal(again.direct(f"@emergency {CHEAPER}"), "E2")["status"] == "open"


def test_a_dry_run_says_what_would_change(run, tmp_path):
    file = tmp_path / "game.mn"
    file.write_text(record(THREE))
    said = run("direct", str(file), f"@propose {CHEAPER}; adopt tithe", "--dry-run").out
    assert "It would change opening-mc.cost from 3 Go to 2 Go." in said
    assert "It would add rule P562" in said
    assert file.read_text() == record(THREE)


@pytest.mark.parametrize("other", [f"trainblock | {TWO}", "infrastructure | @players Rushton (D04), Garden (WX01)"])
def test_another_game_has_no_proposals(other):
    [problem] = verdict(f"@variants {other}", f"@propose {CHEAPER}").problems
    assert "propose" in problem.message


def test_a_plugin_keeps_its_own_directive(install):
    ruleset = '[ruleset]\nid = "poll"\nname = "Poll"\nsummary = ""\n[rule."0.5.1"]\ntitle = "Polls"\ntext = "Votes."'
    code = '@directive("vote {player}")\ndef vote(table, player): table.update(player, lv=4)'
    install("poll", f"from nomic.plugin import *\nVARIANT = Variant({ruleset!r})\n{code}")
    assert game("@variants poll", TWO, "@vote Garden").describe()["players"]["Garden"]["lv"] == 4


def directed(before, directive, moment):
    door = Door.of(before, moment)
    assert door.submit(directive, SPEAKER).is_taken
    return door.game()


FIVE = "@players Rushton, Garden, Cryer, Trellis, Barry"
PASSES = f"@posted 1999-09-14T09:00Z | @emergency {CHEAPER} | @vote E1 Rushton FOR | @vote E1 Garden PASS | @vote E1 Barry PASS"
LATE = f"@posted 1999-09-14T09:00Z | @propose {CHEAPER} | @posted 1999-09-23T12:00Z | @vote 1 Garden FOR"
BACK = f"@propose {CHEAPER} | @vote 1 Garden AGAINST | @count 1 | @resign Cryer | @join CRYER"


@pytest.mark.parametrize(("lines", "clause"), [(f"{PASSES} | @count E1", "0.7.2/count"), (LATE, "0.6.a/late")])
def test_what_edition_3_refuses_and_edition_2_took(lines, clause):
    assert verdict("@edition 2", FIVE, lines)
    assert verdict("@edition 3", FIVE, lines).problems[0].clause == clause


def test_no_program_counts_an_emergency_on_passes():
    assert game("@edition 2", FIVE, PASSES).due_proposals(at(14)) == []


@pytest.mark.parametrize(("edition", "kudos"), [(2, 0), (3, -4)])
def test_kudos_stay_with_the_name(edition, kudos):
    assert game(f"@edition {edition}", FIVE, BACK).describe()["players"]["CRYER"]["kudos"] == kudos
    gone = game(f"@edition {edition}", FIVE, BACK.removesuffix(" | @join CRYER"))
    assert nomic.loads(gone.gsd()).state == gone.state


def test_an_author_cannot_resign_to_escape_the_count():
    lines = f"@propose {CHEAPER} | @vote 1 Garden AGAINST | @resign Cryer | @count 1 | @join Cryer"
    assert game("@edition 3", FIVE, lines).describe()["players"]["Cryer"]["kudos"] == -4
