"""Remedies, hints that are true, and slips of the pen."""

import pickle
import re
from functools import cache
from itertools import islice, pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import game, record

import nomic
from nomic.bots import BOTS, autoplay, with_posting_time
from nomic.crescent.referee import Crescent
from nomic.game.rulebook import installed_variants
from nomic.views.data import turn_data
from nomic.views.verdicts import verdict_lines

AB = "@players A, B"
OVAL = f"{AB} | @set A at Oval towards Stockwell | @set A lv 1"
BAKER = f"@variants baker-street | {OVAL}"
DRONE = f"{AB} | @set A carrying Drone Stick | @set Drone at Oval towards Stockwell | @set Drone lv 1 | @set turn Drone"
RULESETS = [(), *((v["id"],) for v in installed_variants() if not v["id"].startswith(("trainblock", "infra")))]


def hints(position, play):
    verdict = game(position).check(play)
    assert not verdict
    return " ".join(problem.hint for problem in verdict.problems).strip()


# fmt: off
@pytest.mark.parametrize(("position", "play", "remedy"), [
    (OVAL, "Clapham North", "[LV+1] Clapham North"),
    (OVAL, "[LV+3] Clapham North", "[LV+1] Clapham North"),
    (OVAL, "Kennington (NT)", "[Line Change] Kennington (NT)"),
    (f"{OVAL} | @set A lv 2", "[LV-2] Kennington (NT)", "[LV-1] [Line Change] Kennington (NT)"),
    (OVAL, "Stockwell (CN)", "Stockwell"),
    (f"{OVAL} | @set wild Bank", "[Wild] Bank", "[Wild] Bank (CN)"),
    (f"{OVAL} | @set A home Epping", "Epping", "[Home] Epping"),
    (AB, "Oval", "[Home: Oval] Oval"),
    (f"{OVAL} | @set B home Stockwell | @set A tokens 1 Go", "Stockwell", "[Rent to B] Stockwell"),
    (f"{OVAL} | @set A tokens 1 Go | @set cascade on", "Stockwell", "[Gold to Blue] Stockwell"),
    (f"{OVAL} | @set A tokens 1 Go", "Stockwell [Knip]", "Stockwell [Gold to Blue] [Knip]"),
    (f"{AB} | @set A at Camden Town | @set A tokens 2 Go 10 Bk", "MC", "[LV+1] [Bonanza] [Opening MC] Mornington Crescent"),
    (OVAL, "[Blocking Oval] Clapham North [LV+1]", None),
    (OVAL, "[Blocking Stockwell] Clapham North [LV+1]", "[LV+1] Clapham North [Blocking Stockwell]"),
    (OVAL, "Clapham Nroth { Note: Tea }", "[LV+1] Clapham North\n    { Note: Tea }"),
    (OVAL, "[Buy Zone 1 Pass] Stockwell [Block Oval]", "[Purchasing Zone 1 Pass] Stockwell [Blocking Oval]"),
    (OVAL, "Chesham", None),
    (f"{OVAL} | @set turn B", "Stockwell", None),
    (f"{OVAL} | @set A tokens none | @amend tea.phrase = Tea | @amend tea.gain = 2 Bu", "Pass [Knip]", "Pass [Tea] [Knip]"),
])
def test_the_remedy_is_the_nearest_legal_play(position, play, remedy):
    verdict = game(position).check(f"A : {play}")
    assert {problem.remedy for problem in verdict.problems} == {remedy and f"A : {remedy}"}


@pytest.mark.parametrize(("position", "play", "says", "never"), [
    (f"{OVAL} | @set A lv 2", "A : [LV-2] Kennington (NT)", "LV 1 with 1 Line Change reaches", "from Oval"),
    (f"{AB} | @set A at Epping | @set A lv 10", "A : Bank (CN)", "the Speed Limit on CN is 10", "reaches"),
    (f"{AB} | @set A at Balham", "A : Morden", "LV rises by only 3 a Turn", "reaches"),
    (OVAL, "A : Kennington (NT)", "Add [Line Change] before the Move.", "out of reach"),
    (f"{OVAL} | @set B knip", "A : Kennington (NT)", "during Knip", "[Line Change]"),
    (f"{OVAL} | @set A tokens none", "A : Kennington (NT)", "A has no Black", "[Line Change]"),
    (f"{AB} | A : [Home: Oval] Oval", "B : Oval", "Oval is A's Home", "[Home"),
    (f"{OVAL} | @set B home Stockwell | @set A tokens 8 Br", "A : Stockwell", "Play [Rent to B]", "out of reach"),
    (f"{OVAL} | @set B home Stockwell", "A : Stockwell", "out of reach", "[Rent"),
    (f"{OVAL} | @set A tokens 1 Go", "A : Pass [Knip]", "Blue comes by [Gold to Blue].", "out of reach"),
    (f"{OVAL} | @set A at Morden", "A : [Opening MC] Pass", "Gold comes by [Token Running].", "Bonanza"),
    (OVAL, "A : [Opening MC] Pass", "Oval is not a Terminus", "[Token Running]"),
    (f"{BAKER} | @amend turn.minutes = 15", "A : [LV+1] Clapham North", "Leave something out.", "Game Time"),
    (f"{BAKER} | @set A tokens 1 Go", "A : Pass [Blocking Stockwell]", "", "Gold"),
    (BAKER, "A : [Buy Hard Hat] Pass", "", "Purchasing"),
    (BAKER, "Drone : Oval", "", "Stick"),
    (f"{DRONE} | @set Drone at Morden | @set Drone tokens none", "Drone : [Gold to Blue] Pass", "Bonanza", "Running"),
    (f"{DRONE} | @set A home Stockwell | @set Drone tokens 8 Br", "Drone : Stockwell", "", "Rent"),
])
def test_a_hint_recommends_only_what_can_be_done(position, play, says, never):
    hint = hints(position, play)
    assert says in hint
    assert never not in hint
# fmt: on


@pytest.mark.parametrize(
    ("position", "play", "remedy"),
    [
        (OVAL, "A : LV+3 Clapham North", "[LV+1] Clapham North"),
        (OVAL, "A : (LV+1) Clapham North (NT)", "[LV+1] Clapham North (NT)"),
        (OVAL, "A : LV+1, Clapham North Blocking Stockwell", "[LV+1] Clapham North [Blocking Stockwell]"),
        (OVAL, "A : Stockwell [Taking a Bow] Applauding B", "Stockwell [Taking a Bow] [Applauding B]"),
        (AB, "Home: Balham", "[Home: Balham] Balham"),
        (AB, "A : Home: Balham", "[Home: Balham] Balham"),
        (AB, "[Home: Balham] Balham", "[Home: Balham] Balham"),
        (OVAL, "Stockwell", "Stockwell"),
        (OVAL, "A : [LV+1 Clapham North", "[LV+1] Clapham North"),
        (OVAL, "A : LV+1] Clapham North", "[LV+1] Clapham North"),
        (OVAL, "A : [LV+1] Clapham North [Block Stockwell", "[LV+1] Clapham North [Blocking Stockwell]"),
        (OVAL, "A : Stockwell { Note: Tea", "Stockwell\n    { Note: Tea }"),
        (f"{OVAL} | @set A at Balham", "A : Pass [Purchasing Choclate]", "Pass [Purchasing Chocolate Bar]"),
        (OVAL, "A : Clapham", None),
        (OVAL, "A : [LV+1]", None),
        (OVAL, "Zebedee : Stockwell", None),
        (OVAL, "What a fine game this is", None),
    ],
)
def test_a_play_that_cannot_be_read_has_a_remedy_if_it_is_sure_what_was_meant(position, play, remedy):
    assert game(position).check(play).remedy == (remedy and f"A : {remedy}")


def test_a_hint_never_says_that_what_the_remedy_does_is_out_of_reach():
    position = game(AB, "A : [Home: Stockwell] Stockwell (VC) | B : [Home: Brixton] Brixton | A : Pass")
    verdict = position.check("B : [LV+1] Stockwell (VC) [Shunting A to Vauxhall]")
    assert "[Token Running] [Rent to A]" in verdict.remedy
    assert verdict.problems[0].hint.startswith("Rent to A would help, but that needs another Action first.")
    verdict = game(OVAL, "@set A at Morden | @set A lv 0 | @set A carrying Chocolate Bar").check("A : Tooting Bec")
    assert "[Eating Chocolate Bar]" in verdict.remedy
    assert "out of reach" not in verdict.problems[0].hint


@pytest.mark.parametrize(
    ("play", "kind", "candidate"),
    [
        ("A : Stokwell", "unknown-station", ("Stockwell",)),
        ("A : Zzzzzz", "unknown-station", ()),
        ("A : Pass [Applauding Dron]", "unknown-player", ("Drone",)),
        ("A : Pass [Whistling]", "unknown-action", ()),
        ("A : Stockwell (CN)", "wrong-line", ()),
        ("A : [LV+1", "unclosed", ()),
    ],
)
def test_a_problem_has_its_kind_and_its_candidates(play, kind, candidate):
    problem = game(OVAL).check(play).problems[0]
    assert (problem.kind, problem.candidates[:1], type(problem.hint)) == (kind, candidate, str)


def test_a_hard_hat_is_recommended_only_where_it_is_sold():
    start = nomic.new_game(["A", "B"]).state.board
    step = min(start.construction, key=str)
    lines = f"{AB} | @set A at Oval | @set wild {step.station} | @set A tokens 50 Br 1 Re"
    play = f"A : [Wild] {step.station} ({step.line})"
    assert "sold only at British Rail Stations" in hints(lines, play)
    assert hints(f"{lines} | @set A at Balham", play) == "[Purchasing Hard Hat] gets one."
    assert hints(f"{lines} | @amend purchasing.repealed = yes", play) == ""


@pytest.mark.parametrize(
    ("variant", "slip", "meant"),
    [
        ("", "Block Oxford Circus", "[Blocking <station>]"),
        ("", "Shunt B to Green Park", "[Shunting <player> to <station>]"),
        ("", "Buy Zone 1 Pass", "[Purchasing <possession>]"),
        ("", "Bought Hard Hat", "[Purchasing <possession>]"),
        ("", "Blokcing London Bridge", "[Blocking <station>]"),
        ("", "Run tokens", "[Token Running]"),
        ("", "Green Park", None),
        ("", "Dollis Hill", None),
        ("pachisi-crescent", "Knuffed B-1", "[Knuffing <player>]"),
    ],
)
def test_a_slip_finds_the_action_by_its_verb(variant, slip, meant):
    hint = hints(f"@variants {variant} | {AB}" if variant else AB, f"A : Pass [{slip}]")
    assert re.findall(r"\[.*?\]", hint) == ([meant] if meant else [])


def test_a_gift_without_the_word_tokens_is_read_in_every_edition():
    play = "A : Pass [Giving 1 Red to B]"
    assert game("@edition 2", OVAL).play(play).state.players["B"].tokens["Re"] == 4
    assert game("@edition 1", OVAL).check(play)


def test_a_remedy_is_shown_and_is_plain_data():
    verdict = game(OVAL).check("A : Kennington")
    assert turn_data(verdict)["problems"][0]["remedy"] == "A : [Line Change] Kennington"
    assert list(verdict_lines(verdict))[-1][0][0].strip() == verdict.remedy
    assert pickle.loads(pickle.dumps(verdict)) == verdict
    assert {type(problem.hint) for problem in verdict.problems} == {str}


def test_a_remedy_is_sought_only_when_someone_will_read_it(monkeypatch):
    sought = []
    monkeypatch.setattr(Crescent, "remedy", lambda self, state, text, envelope: sought.append(text))
    start = game(OVAL)
    assert start.check("A : Stockwell")
    assert not start.check("A : Bank", explain=False)
    assert start.direct("@allow").check("A : Bank")
    assert not start.direct("@allow").check("A : Nowhere")
    nomic.replay(record(OVAL, "A : Bank | B : Bank | A : Epping"), keep_going=True)
    assert sought == ["A : Bank"]


@cache
def plays_made(variants):
    """Each position of a short game between bots, with the Play that was made in it."""
    start = nomic.new_game(variants=variants, make_up=True)
    bots = {
        player: BOTS["planner" if seat == 1 and variants in RULESETS[::3] else "random"]
        for seat, player in enumerate(start.players)
    }
    games = [start, *islice(autoplay(start, bots, Random(1)), 6)]
    return [(with_posting_time(before), after.turns[-1].text) for before, after in pairwise(games)]


def test_a_play_that_lacks_its_pre_move_actions_nearly_always_gets_a_remedy():
    refused = [
        (position, verdict)
        for variants in RULESETS
        for position, play in plays_made(variants)
        if not (verdict := position.check(re.sub(r"^([^:]*:)(\s*\[[^]]*\])*", r"\1", play)))
    ]
    mended = [position.check(verdict.remedy) for position, verdict in refused if verdict.remedy]
    assert all(mended)
    assert len(mended) >= 0.95 * len(refused) > 30


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_every_remedy_is_legal(data):
    position, play = data.draw(st.sampled_from(plays_made(data.draw(st.sampled_from(RULESETS)))))
    author, _, rest = play.partition(":")
    parts = re.findall(r"\[[^]]*\]|\{[^}]*\}|[^[{\s][^[{]*", rest)
    parts.append(data.draw(st.sampled_from(["[LV+3]", "[Line Change]", "[Knip]", "[Buy Harmonica]"])))
    verdict = position.check(f"{author}: {' '.join(data.draw(st.permutations(parts)))}")
    assert verdict.remedy is None or (not verdict and position.check(verdict.remedy))
