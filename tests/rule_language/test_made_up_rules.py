"""Made-up, well-typed rules: each is accepted, reads back, and neither crashes nor hangs the referee."""

import re
from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import game

import nomic

START = game(
    "@players Rushton, Garden, Cryer | @set Rushton lv 1 | @set Rushton at Balham (NT) towards Clapham South",
    "@set Garden at Oval (NT) | @set Rushton tokens 9 Re 9 Bu 9 Gr 9 Bk 9 Br | @set Garden tokens 3 Re 3 Bu 1 Go",
)
# What the made-up rule may name. It is a rule of its own, so that the other rests on it.
WORDS = """1.7.59 "Words": each Player remembers a Number called Fatigue; the game remembers a flag called Fog, for a Round;
each Player remembers Stations called Visits; each Player remembers a Player called Rival, for a Round;
the game remembers Players called Club; the game remembers Tokens called Pot; each Station remembers a flag called Flooded;
each Line remembers a Number called Strikes, for a Turn; each Zone remembers a Colour called Badge;
each Quadrant remembers a Station called Hub; each Player remembers a Possession called Wish;
each Player remembers a Line called Favourite; each Player remembers Zones called Haunts, for a Round;
Suburban means a Station in Zone 6; Umbrella is a Possession, costing 2 Bronze, being Small and Dispensable"""
WITH_WORDS = START.direct(f"@enact {WORDS}")

# Each <form> is one of these. Those before a `/` have no end of their own to reach, so are taken when depth runs out.
FORMS = {
    "player": 'I | Player "Garden" | Player "Cryer" | Player "Nobody" | my Rival | my former Rival'
    " / <player>'s Successor | <station>'s Owner | <player>'s Rival",
    "station": "my Station | Bank | Oval | Mornington Crescent | the Destination | my Home | my former Station"
    " | \"Elephant and Castle\" / <player>'s Station | <player>'s former Station | <quadrant>'s Hub",
    "line": "my Line | the Northern Line | my Favourite / <player>'s Line",
    "zone": "my Zone | Zone 1 | Zone A | my former Zone / <station>'s Zone",
    "quadrant": "my Quadrant | Quadrant 3 / <station>'s Quadrant",
    "colour": "Red | Gold / <station>'s Top Token | <zone>'s Badge",
    "possession": "the Umbrella | my Wish",
    "number": "0 | 1 | 3 | 999999999 | my LV | my former LV | the Time | the Rebounds | the Duration | the Line Changes"
    " / <player>'s Charge | <player>'s Fatigue | <player>'s Gold | <station>'s Current | <station>'s Letters"
    " | <line>'s Speed Limit | <line>'s Strikes | (<number> <sign> <number>) | (<zone> minus <number>)"
    " | (the number of <group>) | (the distance from <station> to <station>) | the Pot's Worth | my Wish's Worth",
    "sign": "plus | minus | times | divided by",
    "tokens": "1 Red | 2 Blue and 1 Gold | 10000 Green | my Tokens | the Pot | my former Tokens"
    " / <station>'s Stack | <colour> | (<number> times 1 Black) | (the Pot plus <tokens>) | (my Tokens divided by <number>)",
    "amount": "1 Token | 2 Plastic / <tokens> | (<number> times 1 Token)",
    "stations": "(Bank, Oval) | the Route | my Visits | my former Visits | a Terminus / (<station>, <station>)"
    " | (a Station <where>)",
    "group": "Player | other Active Player | Flooded Station | Colour | Zone | Possession | Quadrant | Line | Station"
    " / Player <where> | Station in <stations> | Station next to <station> | Line at <station> | Player in the Club"
    " | Player whose LV <is> <order> <number> | Suburban Station where (<condition>) | other Station in <zone>",
    "where": "at Oval / at <station> | in <zone> | in <quadrant> | on <line> | next to <station> | in <stations>"
    " | next to <stations> | on (a Line whose Strikes is <order> <number>) | in (a Zone whose Badge is Red)",
    "is": "is | is not | was | was not",
    "has": "has | lacks | had | does not have | has no",
    "order": "more than | less than | at least | at most",
    "quantity": "some | every | no",
    "adjective": "Wild | Blocked | Open | Flooded | Holy | a Terminus | Suburban | Verdant | South Bank | an Interchange",
    "condition": "Fog holds | Fog held | Knip does not hold | Peak Hours hold | I played [LV+] | the Move is a Pass"
    " | the Move was Special | the Day is in (Saturday, Monday) | my LV is at least 0"
    " / <number> <is> <order> <number> | <player> <is> <where> | <player> <is> <player> | <station> <is> <adjective>"
    " | <station> <is> nothing | <player> <has> <amount> | <player> <has> <possession> | <station> <has> <amount>"
    ' | <station> has "Park" | <player> <is> Spooned | <colour> is Plastic | <possession> is Small'
    " | (<condition> and <condition>) | (<condition> or <condition>) | not <condition> | there is a <group>"
    " | <player> has <order> <amount> | <player> <has> a Small Possession | I have no Tokens | <station> <is> (a Station <where>)"
    " | there was no <group> | <quantity> Player <is> <where> | <quantity> Station in <stations> <is> <adjective>",
    "noting": "Fog begins | Fog ends | my Visits gain my Station"
    " / <player>'s Fatigue <changes> <number> | <player>'s Rival becomes <player> | <station> becomes Flooded"
    " | the Pot gains <tokens> | the Pot loses <amount> | the Club gains <player> | the Club loses <player>"
    " | my Visits becomes <stations> | <zone>'s Badge becomes <colour> | <quadrant>'s Hub becomes <station>"
    " | my Wish becomes <possession> | my Favourite becomes <line> | my Haunts gain <zone>"
    " | <line>'s Strikes <changes> <number> | my Rival becomes nothing | the Pot becomes <tokens>",
    "changes": "becomes | gains | loses",
    "effect": 'I gain 1 Green | say "Mind the gap"'
    " / <noting> | <noting> | <player> gains <tokens> | <player> loses <amount> | <player> gains <possession>"
    " | <station> gains <tokens> | <station> gives <amount> to <player> | <player> gives <amount> to <station>"
    " | <player> gives <possession> to <player> | <player> gives <amount> to the Pot | I pay <amount>"
    " | <player>'s LV <changes> <number> | <player>'s Charge <changes> <number> | <player>'s Points <changes> <number>"
    " | <station> becomes <state> | <station> becomes not <state> | <player> goes to <station>"
    " | (if <condition>, <player> wins) | (if <condition>, the Referee decides)",
    "state": "Wild | Blocked | Open",
    "step": "I gain 1 Red / <effect> | <effect> | <effect> and <effect> | (<step>; <step>) | (it needs <condition>)"
    " | (if <condition>, <step>) | (if <condition>, <step>, otherwise <step>) | (for each <group>, <step>)"
    " | (for each other Player called Victim, the Victim gives <amount> to me and its Rival becomes me)",
    "asking": "Fog begins / <noting> | (it needs <condition>) | (if <condition>, <noting>) | (for each <group>, <noting>)",
    "moment": "when a Turn starts | when a Turn ends | after a Move | after a Pass | after any Action | after [LV+]",
    "before": "before a Move | before a Pass | before any Action | before [LV+] | when I spend Tokens",
    "sentence": "<moment>, <step> | <moment>, <step> | <moment>, <step>; then <step> | <before>, <asking>"
    " | no Move may enter a Station <where> | no Move may use a Line where (<condition>)"
    " | no Move may enter <station> if <condition> | no Move may use <line>"
    " | rule 1.8.a does not apply if <condition> | rule 1.3.b does not apply if <condition>"
    " | when a Turn starts, if <condition>, I must Move to <stations>",
    "term": "costing 1 Blue | taking 0 minutes | repeating | targeting | stopping / costing <amount>",
    "rule": "[Trying <Player> at <Station>] is a Neutral Action, <term>; then <step>; then the Player goes to the Station."
    " <sentence>. { Prose, with a ; in it. } <sentence>"
    " | Grand Tour is a Manoeuvre, through (Bank, Oval), earning 2 Gold; Odd means a <group>; <sentence>; <sentence>",
}
PLAYS = ("[Trying Garden at Bank] Pass", "[Trying Rushton at Oval] Pass", "Clapham South", "[LV+1] Stockwell", "Pass")
BETWEEN = ("@resign Garden", "@inactive Garden", "@resign Cryer", "@join Lyttelton", "@repeal 1.7.60", "@repeal 1.7.59")


def made_up(form, chance, depth=4):
    simple, _, deeper = FORMS[form].partition(" / ")
    text = chance.choice((deeper if deeper and depth > 0 and chance.random() < 0.7 else simple).split(" | "))
    return re.sub("<([a-z]+)>", lambda found: made_up(found[1], chance, depth - 1), text)


def reads_back(played):
    assert nomic.loads(played.gsd()).state == played.state, played.record()


def after_a_turn(played, chance):
    for play in (*chance.sample(PLAYS, 3), "Pass"):
        text = f"{played.to_play} : {play}"
        verdict = played.check(text, explain=chance.random() < 0.05)
        assert not any("is broken" in problem.message for problem in verdict.problems), played.record() + text
        if verdict:
            return played.play(text)
        if verdict.outcome == "referee":
            with suppress(nomic.Refusal):
                return played.direct("@allow").play(text)
    return played.play(f"{played.to_play} : Timeout")


@settings(max_examples=25)
@given(st.randoms(use_true_random=True))
def test_a_made_up_rule_is_accepted_reads_back_and_can_be_played(chance):
    text = f'1.7.60 "Made Up": {made_up("rule", chance, 5)}'
    try:
        played = WITH_WORDS.direct(f"@enact {text}")
    except nomic.Refusal as refusal:
        # Now and then the made-up rule is past the stated limit.
        assume("may be nested" not in str(refusal))
        raise
    wrapped = re.sub(" ", lambda _: chance.choice([" ", " ", "   ", " \t"]), text)
    assert nomic.loads(f"{WITH_WORDS.record()}@enact {wrapped}\n").state == played.state
    for _ in range(4):
        if played.is_over:
            break
        played = after_a_turn(played, chance)
        if chance.random() < 0.3:
            rewritten = f'@enact 1.7.60 "Again": {made_up("rule", chance, 3)}'
            with suppress(nomic.Refusal):
                played = played.direct(chance.choice([*BETWEEN, rewritten]))
        reads_back(played)


def enacted(text, start=WITH_WORDS):
    return start.direct(f'@enact 1.7.60 "Made Up": {text}')


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("I have more than 8 Red", True),
        ("I have more than 9 Red", False),
        ("I have at most 9 Red", True),
        ("I have less than 9 Red", False),
        ("I have no Gold", True),
        ("I have no Tokens", False),
        ('Player "Cryer" has no Umbrella', True),
        ("I have a Small Possession", False),
        ("I have a Blue Token", True),
        ("my Tokens' Red is 9", True),
        ("I am at a Terminus", False),
        ("I am at a Station in Zone 3", True),
        ("my Station is a Station in Zone 1", False),
        ("I am next to a Station whose Letters is 12", True),
        ("I am next to (Bank, Oval)", False),
        ("I am in a Zone whose Badge is nothing", True),
        ('Player "Cryer" is in a Zone whose Badge is nothing', False),
        ("I am on a Line at Morden", True),
        ("there is a Player at a Station in Zone 2 whose Letters is 4", True),
        ("there is a Player next to a Station whose Letters is 99", False),
        ("the number of Zones at most (the number of Players whose LV is 1) is 1", True),
        (" and ".join(["my LV is 1"] * 300), True),
        (" or ".join(["my LV is 2"] * 300), False),
    ],
    ids=lambda each: str(each)[:50],
)
def test_a_condition(condition, holds):
    verdict = enacted(f"before a Pass, it needs {condition}").check("Rushton : Pass")
    assert verdict.outcome == ("legal" if holds else "illegal")


def test_a_kind_may_rest_on_a_group_within_a_group():
    rule = "Short means a Station in (a Station whose Letters is 6); before a Pass, it needs Oval not to be Short and Balham to be Short"
    assert enacted(rule).check("Rushton : Pass")


@pytest.mark.parametrize(
    ("barring", "stands"),
    [
        ("enter Clapham South", False),
        ("enter Bank", True),
        ("use the Northern Line if my LV is 1", False),
        ("use the Northern Line if my LV is 2", True),
        ("enter a Station in Zone 2 if the Time is more than 2350", True),
    ],
)
def test_barring_the_way(barring, stands):
    assert bool(enacted(f"no Move may {barring}").check("Rushton : Clapham South")) == stands


def test_a_sentence_may_open_with_an_article():
    played = enacted("A Magnet is a Possession. When my Turn ends, I gain a Magnet").play("Rushton : Pass")
    assert played.state.players["Rushton"].possessions == ("Magnet",)


@pytest.mark.parametrize(
    "step",
    [
        "I must Move to my Visits",
        "I must Move to Bank",
        "I go to Mornington Crescent",
        "for each other Player, the Player goes to Mornington Crescent",
        "I pay 99 Gold",
        "the Referee decides",
    ],
)
def test_no_step_refuses_a_timeout(step):
    played = enacted(f"when a Turn starts, {step}")
    assert not played.check("Rushton : Pass")
    assert played.play("Rushton : Timeout").to_play == "Garden"


@pytest.mark.parametrize(
    "step",
    [
        "my Points become 999999999 and I win",
        "my Charge becomes 999999999 and my LV becomes 999999999",
        "I gain 999999999 times 10000 Gold and the Pot gains 999999999 times 10000 Red",
        "my Fatigue loses 999999999 and my Fatigue loses 999999999",
        "for each Station, I gain an Umbrella",
        "for each Station, the Station gains 99 Red and the Station becomes Wild and the Station becomes Blocked",
    ],
)
def test_huge_amounts_read_back(step):
    played = enacted(f"after a Move, {step}; then {step}; then {step}; then {step}").direct("@allow")
    reads_back(played.play("Rushton : Clapham South"))


@pytest.mark.parametrize(
    "sentence",
    [
        "when a Turn starts, for each Station, for each Station, for each Station, my Fatigue gains 1",
        "no Move may enter a Station where (every Station is next to a Station in Zone 1)",
        "K0 means a Player whose LV is at least 0; "
        + "".join(f"K{n + 1} means a Player where (it is K{n} and it is K{n} and it is K{n}); " for n in range(10))
        + "before a Move, it needs me to be K10",
    ],
    ids=["loops", "barring", "definitions"],
)
def test_too_much_work_is_for_the_referee_who_may_allow_it(sentence):
    played = enacted(sentence)
    assert played.check("Rushton : Clapham South").outcome == "referee"
    played.legal_moves()
    allowed = played.direct("@allow").play("Rushton : Clapham South")
    assert allowed.to_play == "Garden"
    reads_back(allowed)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("after a Move, if " + "not " * 1200 + "Fog holds, I win", "nested"),
        ("after a Move, " + "(" * 2500 + "I win" + ")" * 2500, "nested"),
        ("after a Move, I gain " + "(" * 2500 + "1 Red", "stops short"),
        ("after a Move, my LV becomes " + "1 plus " * 800 + "1", "nested"),
        ("K0 means a Player; " + "; ".join(f"K{n + 1} means a K{n} Player" for n in range(200)), "too many"),
        ("after a Move, I gian 1 Blue", "Did you mean gain"),
        ("after a Move, if my LV is anything, I win", "Did you mean nothing"),
        ("after a Move, it needs my LV to be 0 and I gain 1 Red", "only be the moment"),
        ("after a Move, for each Player, if the former Player is at Bank, I win", "does not change"),
    ],
    ids=lambda each: each[:40],
)
def test_a_mistake_is_explained(text, said):
    with pytest.raises(nomic.Refusal) as refusal:
        enacted(text)
    [problem] = refusal.value.problems
    assert re.search(said, f"{problem.message} {problem.hint}")


def test_what_is_done_as_a_turn_starts_is_done_within_it():
    rule = "when a Turn starts, if my LV is 1, Bank becomes Blocked and my LV gains 1; after a Pass, my Charge becomes my former LV"
    played = enacted(rule).play("Rushton : Pass")
    assert played.state.players["Rushton"].charge == 1
    assert "@set Rushton blocking Bank" in played.gsd()


def test_a_refusal_gives_the_facts_and_not_the_whole_group():
    [problem] = enacted("before a Pass, it needs me to be at a Terminus").check("Rushton : Pass").problems
    assert problem.message.endswith("As it is, Rushton's Station is Balham.")


def test_swapping_places():
    rule = "[Swap <Player>] is an Action; then I go to the Player and the Player goes to my former Station"
    pieces = enacted(rule).play("Rushton : [Swap Garden] Pass").state.pieces
    assert (pieces["Rushton"].place.station, pieces["Garden"].place.station) == ("Oval", "Balham")


def test_missing_a_move():
    played = enacted(
        "each Player remembers a flag called Stunned; [Stun <Player>] is an Action; then the Player becomes Stunned."
        " Before a Move, it needs me not to be Stunned. After a Pass, I become not Stunned"
    ).play("Rushton : [Stun Garden] Pass")
    assert played.check("Garden : [LV+1] Stockwell").problems[0].rule == "1.7.60"
    assert played.play("Garden : Pass").direct("@set turn Garden").check("Garden : [LV+1] Stockwell")


def test_an_auction():
    played = enacted(
        "the game remembers a Number called Bid; [Bid <Number>] is an Action; it needs the Number to be more than the Bid;"
        " it needs me to have the Number times 1 Red; then the Bid becomes the Number"
    ).play("Rushton : [Bid 2] Pass")
    assert [bool(played.check(f"Garden : [Bid {bid}] Pass")) for bid in (2, 3, 4)] == [False, True, False]


def test_a_teleport_to_any_of_a_group():
    played = enacted("[Beam] is a Pre-Move Action; then I must Move to a Terminus")
    assert played.check("Rushton : [Beam] Stanmore")
    assert not played.check("Rushton : [Beam] Oval")
