"""A rule does what it says, or is refused when it is proposed: every word and every deed, at every moment.

The rows are checked against the vocabulary and the grammar, so nothing can be added to those without one.
"""

import re
from functools import cache
from random import Random
from typing import NamedTuple

import pytest
from support import ROOT, game

from nomic.plugin import Refusal
from nomic.rule_language.vocabulary import WORDS

GRAMMAR = (ROOT / "grammars" / "rule.lark").read_text(encoding="utf-8")
# Rushton is about to cross the river to Garden. Cryer stays out of it, so what is true of them holds all Turn.
START = """@edition 3 | @variants team-play | @time Mon 0800
@players Rushton (Red), Garden (Green), Cryer (Red), Trellis (Green)
@set Rushton lv 1 | @set Rushton at Waterloo (NT) towards Embankment | @set Garden at Embankment (NT)
@set Rushton tokens 9 Re 9 Bu 9 Bk 9 Br 9 Si 3 Go | @set Garden tokens 9 Re 3 Go | @set Garden lv 1
@set Cryer at Epping | @set Cryer home Debden | @set Cryer lv 4 | @set Cryer charge 7 | @set Cryer points 2
@set Cryer tokens 1 Bk 2 Bu 3 Re 4 Gr 5 Br 6 Si 7 Go | @set Cryer carrying Pigeon
@set stack Upminster ReBu | @set wild Upney | @set Cryer blocking Barking | @set Trellis carrying Spoon Clamp
@enact 9.1 "Props": [Wave] is a Neutral Action; [Toast] is a Neutral Action, costing 1 Red; the game remembers a flag called Noted; each Player remembers a Number called Score
""".replace("\n", " | ").removesuffix(" | ")


class Scene(NamedTuple):
    """A Move, with what must be set up and played before it, and where it could Shunt Garden to."""

    move: str
    setup: str = ""
    before: str = ""
    shunt: str = "Charing Cross"


MOVE, PASS, TIMEOUT = Scene("Embankment (NT)"), Scene("Pass"), Scene("Timeout")
SPECIAL = Scene("Embankment (NT)", "@set Rushton home Embankment", "[Home]")
CHANGE = Scene(
    "Oxford Circus (VC)",
    "@set Rushton at Green Park (JL) towards Bond Street | @set Garden at Oxford Circus (VC)",
    "[Line Change]",
    "Warren Street",
)
REBOUND = Scene(
    "South Wimbledon",
    "@set Rushton lv 2 | @set Rushton at South Wimbledon towards Morden | @set Garden at South Wimbledon",
    shunt="Tooting Broadway",
)


class Moment(NamedTuple):
    """A sentence with a gap, and a Play that brings it about. `me` is whom it is about."""

    sentence: str
    play: str = "{before} {move}"
    scene: Scene = MOVE
    me: str = "Rushton"


PRE, POST = "{before} [Zap] {move}", "{before} {move} [Zap]"
WAVING, SHUNTING = "{before} {move} [Wave]", "{before} {move} [Shunting Garden to {shunt}]"

# Where steps go. Each is under the name that the grammar has for it.
STEPS = {
    "action pre": Moment("[Zap] is a Pre-Move Action; {}", PRE),
    "action neutral": Moment("[Zap] is a Neutral Action; {}", POST),
    "action post": Moment("[Zap] is a Post-Move Action; {}", POST),
    "turn_starts": Moment("when a Turn starts, {}"),
    "turn_ends": Moment("when a Turn ends, {}"),
    "at_move before": Moment("before a Move, {}"),
    "at_move after": Moment("after a Move, {}"),
    "at_move before a Pass": Moment("before a Pass, {}", scene=PASS),
    "at_move after a Pass": Moment("after a Pass, {}", scene=PASS),
    "at_action before": Moment("before [Wave], {}", WAVING),
    "at_action after": Moment("after [Wave], {}", WAVING),
    "at_action any": Moment("after any Action, {}", WAVING),
    "happening": Moment("when Oval is Oval, {}"),
    "ARRIVES": Moment("when I arrive, {}"),
    "TURNS": Moment("when I start my Turn, {}"),
    "MOVES": Moment("when I move, {}"),
    "THROUGH": Moment("when I pass through Morden, {}", scene=REBOUND),
    "LEAVES": Moment("when I leave a Station, {}"),
    "GAINS": Moment("when I gain Tokens, {}", "{before} {move} [Silver to Bronze]", PASS),
    "SPENDS": Moment("when I spend Tokens, {}", "{before} {move} [Toast]"),
    "PLAYS": Moment("when I play [Wave], {}", WAVING),
    "PASSES": Moment("when I pass, {}", scene=PASS),
    "CROSSES": Moment("when I cross the river, {}"),
    "SHUNTED": Moment("when I am shunted, {}", SHUNTING, me="Garden"),
}
# These happen only in their own scene.
PARTICULAR = ("THROUGH", "CROSSES")
# A scene does not bring these about, though a Play like it could: a Strile after a Pass arrives, for one.
APART = {PASS: ("ARRIVES", "ban on arriving"), TIMEOUT: ("waiver",), SPECIAL: ("SHUNTED",), REBOUND: ("LEAVES",)}


def is_refused(after, verdict):
    return "9.2" in [problem.clause for problem in verdict.problems]


def took_longer(after, verdict):
    return bool(verdict) and after.state.time.hhmm >= 820 and any("take 20" in each for each in verdict.remarks)


def paid_gold(after, verdict):
    return bool(verdict) and after.state.players["Rushton"].tokens["Go"] < 3


def stands(after, verdict):
    return bool(verdict)


def is_noted(after, verdict):
    return "Noted" in [each["name"] for each in after.describe()["remembered"]]


# Where a condition goes, and how to see that it held.
CONDITIONS = {
    **{
        name: (moment._replace(sentence=moment.sentence.format("if {}, Noted begins")), is_noted)
        for name, moment in STEPS.items()
    },
    "ban on a Move": (Moment("nobody may move if {}"), is_refused),
    "ban on a Pass": (Moment("nobody may pass if {}", scene=PASS), is_refused),
    "ban on an Action": (Moment("nobody may play [Wave] if {}", WAVING), is_refused),
    "ban on arriving": (Moment("nobody may arrive if {}"), is_refused),
    "barring": (Moment("no Move may enter (Embankment, Oxford Circus, Morden) if {}"), is_refused),
    "requirement": (Moment("[Wave] needs Oval to be Bank if {}", WAVING), is_refused),
    "pricing": (Moment("[Wave] costs 2 Gold if {}", WAVING), paid_gold),
    "timing": (Moment("[Wave] takes 20 minutes if {}", WAVING), took_longer),
    "waiver": (Moment("rule 1.8.1/terms does not apply if {}", "{before} [Sidestep] {move}"), stands),
    "statement": (Moment("I win if {}"), lambda after, verdict: bool(after.winners)),
}

CRYER = 'Player "Cryer"'


def has(owner, word, value, other):
    return f"{owner}'s {word} is {value} and {owner}'s {word} is not {other}"


def is_only(word, thing, other):
    return f"{thing} is {word} and {other} is not {word}"


# For each word, a condition that turns on it and holds, and the scene if it needs one.
READINGS = {
    "LV": has(CRYER, "LV", 4, 1),
    "Charge": has(CRYER, "Charge", 7, 0),
    "Points": has(CRYER, "Points", 2, 0),
    "Station": has(CRYER, "Station", "Epping", "Oval"),
    "Line": has(CRYER, "Line", "Central Line", "Northern Line"),
    "Home": has(CRYER, "Home", "Debden", "Oval"),
    "Tokens": f"{CRYER}'s Tokens' Total is 28",
    "Possessions": f"the number of Possession in {CRYER}'s Possessions is 1",
    "Successor": has(CRYER, "Successor", 'Player "Trellis"', 'Player "Garden"'),
    "Kudos": f"{CRYER}'s Kudos is at least 0",
    "Team": has(CRYER, "Team", "Red Team", "Green Team"),
    "Active": is_only("Active", CRYER, 'Player "Drone"'),
    "Spooned": is_only("Spooned", 'Player "Trellis"', CRYER),
    "Drone": is_only("Drone", 'Player "Drone"', CRYER),
    "Zone": has("Bank", "Zone", "Zone 1", "Zone 2"),
    "Quadrant": "Epping's Quadrant is Debden's Quadrant and Epping's Quadrant is not Morden's Quadrant",
    "Current": "Bank's Current is not Epping's Current",
    "Letters": has("Oval", "Letters", 4, 5),
    "Initial": "Bank's Initial is Balham's Initial and Bank's Initial is not Oval's Initial",
    "Stack": "Upminster's Stack's Total is 2",
    "Top Token": has("Upminster", "Top Token", "Blue", "Red"),
    "Owner": has("Debden", "Owner", CRYER, 'Player "Garden"'),
    "Interchange": is_only("Interchange", "Bank", "Oval"),
    "Holy": is_only("Holy", "Temple", "Oval"),
    "Wild": is_only("Wild", "Upney", "Oval"),
    "Blocked": is_only("Blocked", "Barking", "Oval"),
    "Open": is_only("Open", "Oval", "Mornington Crescent"),
    "Closed": is_only("Closed", "Mornington Crescent", "Oval"),
    "North Bank": is_only("North Bank", "Bank", "Oval"),
    "South Bank": is_only("South Bank", "Oval", "Bank"),
    "Terminus": is_only("Terminus", "Morden", "Oval"),
    "British Rail": is_only("British Rail", "Euston", "Oval"),
    "Verdant": is_only("Verdant", "Green Park", "Bank"),
    "Compass": is_only("Compass", "West Ham", "Oval"),
    "A-Z": is_only("A-Z", "Old Street", "Oval"),
    "Speed Limit": "Central Line's Speed Limit is more than 1",
    "Total": has(CRYER, "Total", 28, 0),
    "Worth": f"{CRYER}'s Worth is more than 18",
    **{
        colour: has(CRYER, colour, number, 0)
        for number, colour in enumerate(("Black", "Blue", "Red", "Green", "Bronze", "Silver", "Gold"), 1)
    },
    "Plastic": is_only("Plastic", "Red", "Gold"),
    "Metallic": is_only("Metallic", "Gold", "Red"),
    "Price": "Harmonica's Price's Total is 2",
    **{
        quality: f"there is a Possession which is {quality} and there is a Possession which is not {quality}"
        for quality in ("Small", "Sticky", "Edible", "Dispensable")
    },
    "Pass": ("the Move is a Pass", PASS),
    "Timeout": ("the Move is a Timeout", TIMEOUT),
    "Special": ("the Move is Special", SPECIAL),
    "Crossing": ("the Move is Crossing", MOVE),
    "Move": "the Move is the Move",
    "Destination": ("the Destination is Embankment", MOVE),
    "Route": ("Morden is in the Route", REBOUND),
    "Rebounds": ("the Rebounds is 1", REBOUND),
    "Line Changes": ("the Line Changes is 1", CHANGE),
    "Duration": "the Duration is more than 0",
    "Roll": "the Roll is more than 0",
    "Day": "the Day is Monday and the Day is not Tuesday",
    "Time": "the Time is 800",
    "Peak Hours": "Peak Hours hold",
    "Knip": "Knip does not hold",
    "Cascade": "the Cascade does not hold",
    # This is no word of the vocabulary, but it too has no meaning at some moments.
    "played": ("I have played [Line Change]", CHANGE),
}


# What a refusal may say here. Any other means that a row is misspelt.
REASONS = (
    "only asking|not known yet|A Pass has no|never|Nothing has been played|Timeout|No die has|granted only|another Turn"
)


@pytest.fixture(autouse=True)
def _no_mending(monkeypatch):
    """The search for a mended rule is most of the work of a refusal, and is tested elsewhere."""
    monkeypatch.setattr("nomic.rule_language.enacting.mended", lambda refusal, *_: refusal)


@cache
def position(*setups):
    return position(*setups[:-1]).direct(setups[-1]) if setups else game(START)


def enacted(scene, sentence):
    """The game with this rule, or None if it is refused. It must be refused for its sense, and not its spelling."""
    before = position(*filter(None, scene.setup.split(" | ")))
    try:
        return before.direct(f'@enact 9.2 "Trial": {sentence}')
    except Refusal as refusal:
        reason = refusal.problems[0].message
    assert re.search(REASONS, reason), (sentence, reason)
    return None


def played(now, moment, scene):
    return now.attempt(f"Rushton : {moment.play.format(**scene._asdict())}")


def test_every_word_has_a_row():
    assert {word for words in WORDS.values() for word in words} | {"played"} == set(READINGS)


def alternatives(rule):
    return re.search(rf"^{rule}:(.*?)\n(?! )", GRAMMAR, re.MULTILINE | re.DOTALL)[1]


def test_every_moment_has_a_row():
    moments = re.findall(r"-> (\w+)", alternatives("moment"))
    events = set(re.findall(r"\b[A-Z]{3,}\b", alternatives("event"))) - {"RELATION", "INT", "PHRASE"}
    sentences = set(re.findall(r"\w+", alternatives("_sentence")))
    has_no_condition = {"thing", "definition", "memory", "trigger", "more"}
    assert {*moments, *events, *sentences} - has_no_condition == {name.split()[0] for name in CONDITIONS}


@pytest.mark.parametrize("name", CONDITIONS)
def test_a_moment_heeds_its_condition(name):
    moment, is_seen = CONDITIONS[name]
    for condition, holds in (("Morden is a Terminus", True), ("Oval is a Terminus", False)):
        now = enacted(moment.scene, moment.sentence.format(condition))
        assert is_seen(*played(now, moment, moment.scene)) == holds


def unseen_at_every_moment(condition, needed=None):
    """Where the condition is accepted and then missed, and where it is refused."""
    unseen, refused = [], []
    for name, (moment, is_seen) in CONDITIONS.items():
        if needed and (name in PARTICULAR or name in APART.get(needed, ())):
            continue
        scene = needed or moment.scene
        if needed == CHANGE and moment.scene == PASS:
            scene = CHANGE._replace(move="Pass")
        if not (now := enacted(scene, moment.sentence.format(condition))):
            refused.append(name)
        elif not is_seen(*(result := played(now, moment, scene))):
            unseen.append((name, *(problem.message for problem in result[1].problems)))
    return unseen, refused


OF_THE_POSITION = {word: row for word, row in READINGS.items() if isinstance(row, str) and word != "Roll"}
OF_THE_PLAY = {word: row for word, row in READINGS.items() if isinstance(row, tuple)}


@pytest.mark.parametrize("word", OF_THE_POSITION)
def test_a_word_of_the_position_is_read(word):
    now = enacted(MOVE, f"when a Turn ends, if {OF_THE_POSITION[word]}, Noted begins")
    assert is_noted(*now.attempt("Rushton : Pass"))


def test_all_the_words_of_the_position_are_read_at_every_moment():
    """They are asked in one condition, which holds only if each of them does."""
    assert unseen_at_every_moment(" and ".join(OF_THE_POSITION.values())) == ([], [])


@pytest.mark.parametrize("word", OF_THE_PLAY)
def test_a_word_of_the_play_is_read_or_refused_at_every_moment(word):
    unseen, refused = unseen_at_every_moment(*OF_THE_PLAY[word])
    assert unseen == []
    assert "turn_ends" not in refused


def test_there_is_no_roll_at_any_moment_until_a_die_is_rolled():
    assert unseen_at_every_moment(READINGS["Roll"]) == ([], list(CONDITIONS))


def player(after, me):
    return after.state.players[me]


def station(after, me):
    return after.state.pieces[me].place.station


def shows(line):
    return lambda after, me: line.format(me=me) in after.gsd()


def lacks(line):
    return lambda after, me: line not in after.gsd()


# For each deed and each word that can be set: a step, and what is true afterwards only if it was taken.
EFFECTS = {
    "becomes": ("my Score becomes 5", shows("Score; {me}; for good; 5")),
    "LV": (f"{CRYER}'s LV becomes 6", lambda after, me: player(after, "Cryer").lv == 6),
    "Charge": ("my Charge becomes 40", lambda after, me: player(after, me).charge >= 30),
    "Points": ("I gain 5 Points", lambda after, me: player(after, me).points == 5),
    "Wild": ("Oval becomes Wild", shows("@set wild Oval")),
    "Wild no longer": ("Upney becomes not Wild", lacks("@set wild Upney")),
    "Blocked": ("Oval becomes Blocked", shows("Oval is Blocked")),
    "Blocked no longer": ("Barking becomes not Blocked", lacks("blocking Barking")),
    "Open": ("Mornington Crescent becomes Open", shows("@set mc open")),
    "Open no longer": ("Oval becomes not Open", shows("closing Oval")),
    "Closed": ("Oval becomes Closed", shows("closing Oval")),
    "gains": ("I gain 5 Gold", lambda after, me: player(after, me).tokens["Go"] == 8),
    "gains a Possession": ("I gain a Pigeon", lambda after, me: "Pigeon" in player(after, me).possessions),
    "gains on a Stack": ("Oval gains 1 Gold", shows("@set stack Oval Go")),
    "loses": ("I lose 2 Gold", lambda after, me: player(after, me).tokens["Go"] == 1),
    "loses a Possession": (f"{CRYER} loses a Pigeon", lambda after, me: not player(after, "Cryer").possessions),
    "loses from a Stack": ("Upminster loses 2 Tokens", lacks("@set stack Upminster")),
    "gives": (f"I give 2 Gold to {CRYER}", lambda after, me: player(after, "Cryer").tokens["Go"] == 9),
    "pays": ("I pay 2 Gold", lambda after, me: player(after, me).tokens["Go"] == 1),
    "pays another": (f"I pay 2 Gold to {CRYER}", lambda after, me: player(after, "Cryer").tokens["Go"] == 9),
    "steals": (f"I steal 2 Gold from {CRYER}", lambda after, me: player(after, me).tokens["Go"] == 5),
    "goes": (f"{CRYER} goes to Oval", lambda after, me: station(after, "Cryer") == "Oval"),
    "wins": ("I win", lambda after, me: me in after.winners),
    "switches": ("Noted begins", shows("@set memory Noted")),
    "misses": (f"{CRYER} misses a Turn", shows("@set Cryer missing 1")),
    "again": ("I take another Turn", lambda after, me: after.to_play == me),
    "roll": ("roll a die then my Score becomes the Roll", shows("Score; {me}; for good; ")),
    "loop": ("for each Terminus, it becomes Wild", shows("@set wild Morden")),
    "block": ("(Oval becomes Wild; Bank becomes Wild)", shows("@set wild Bank")),
    "branch": ("if Oval is Wild, Oval becomes Closed, otherwise Bank becomes Closed", shows("closing Bank")),
}
# These move the Piece, so before the Move they are tried with a Pass.
JOURNEYS = {
    "goes myself": ("I go to Oval", lambda after, me: station(after, me) == "Oval"),
    "swaps": (f"I swap places with {CRYER}", lambda after, me: station(after, me) == "Epping"),
}
# These change the verdict: a step, a Move to try if not the usual one, and whether the rule then refuses the Play.
VERDICTS = {
    "need": ("it needs Oval to be a Terminus", None, True),
    "decides": ("the Referee decides", None, True),
    "must_move": ("I must move to Oval", None, True),
    "must_move and does": ("I must move to Oval", Scene("Oval"), False),
    "may_move": ("I may move to Oval", Scene("Oval"), False),
}
BEFORE_THE_MOVE = ("action pre", "turn_starts", "TURNS")


def test_every_deed_has_a_row():
    deeds = re.findall(r"-> (\w+)", alternatives("deed"))
    steps = set(re.findall(r"\w+", alternatives("_step"))) - {"effect"}
    settable = [name for words in WORDS.values() for name, word in words.items() if word.set]
    assert {*deeds, *steps, *settable} == {name.split()[0] for name in (*EFFECTS, *JOURNEYS, *VERDICTS, "say")}


@pytest.mark.parametrize("deed", [*EFFECTS, *JOURNEYS])
def test_a_deed_is_done_or_refused_at_every_moment(deed):
    (step, is_done), undone, accepted = {**EFFECTS, **JOURNEYS}[deed], [], []
    assert not is_done(position(), "Rushton") or deed == "again"
    for name, moment in STEPS.items():
        scene = PASS if deed in JOURNEYS and name in BEFORE_THE_MOVE else moment.scene
        if now := enacted(scene, moment.sentence.format(step)):
            accepted.append(name)
            after = now.play(f"Rushton : {moment.play.format(**scene._asdict())}", Random(0))
            if not is_done(after, moment.me):
                undone.append(name)
    assert undone == []
    assert {"action post", "turn_ends", "at_move after"} <= set(accepted)


@pytest.mark.parametrize("deed", VERDICTS)
def test_a_demand_is_made_or_refused_at_every_moment(deed):
    step, scene, refuses = VERDICTS[deed]
    verdicts = {
        name: played(now, moment, scene or moment.scene)
        for name, moment in STEPS.items()
        if (now := enacted(moment.scene, moment.sentence.format(step)))
    }
    assert set(BEFORE_THE_MOVE) <= set(verdicts)
    assert [name for name, result in verdicts.items() if not (is_refused if refuses else stands)(*result)] == []


@pytest.mark.parametrize("name", STEPS)
def test_a_rule_has_its_say_at_every_moment(name):
    moment = STEPS[name]
    _, verdict = played(enacted(moment.scene, moment.sentence.format('say "Boo"')), moment, moment.scene)
    assert [event.text for event in verdict.events].count("Boo") == 1


@pytest.mark.parametrize("deed", [*EFFECTS, *JOURNEYS, *VERDICTS])
def test_a_timeout_stands_whatever_is_done(deed):
    step = {**EFFECTS, **JOURNEYS, **VERDICTS}[deed][0]
    for name in ("turn_starts", "at_move before a Pass", "at_move after a Pass", "turn_ends"):
        if now := enacted(TIMEOUT, STEPS[name].sentence.format(step)):
            assert now.play("Rushton : Timeout", Random(0)).to_play != "Rushton"
