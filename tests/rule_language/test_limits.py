"""No rule can make a game unplayable, take work without end, or grow the state without bound."""

import pytest
from support import BALHAM, game

import nomic
from nomic.plugin import limits
from nomic.rule_language.scope import Scope

ENDLESS = "every Station is next to a Station in Zone 1 or there is a Station where (every Station is next to it)"
HEAVY = "the number of Station whose Letters is more than 0 is 0"


def enacted(*sentences):
    rules = [f'@enact 9.{number} "Trial": {sentence}' for number, sentence in enumerate(sentences, 1)]
    return game("@edition 3", BALHAM, *rules)


@pytest.mark.parametrize(
    "sentence",
    [
        "nobody may Pass; nobody may move",
        "nobody may end a Turn",
        "nobody may start a Turn",
        "when a Turn starts, I must move to Epping; no Move may enter Epping",
        "when a Turn starts, I pay 999 Gold",
        "when a Turn ends, the Referee decides",
        "when a Turn starts, I go to Mornington Crescent",
        "when a Turn starts, each Station becomes Closed and each Station becomes Blocked",
        "when a Turn starts, for each Station, for each Station, for each Station, I gain 1 Red",
        f"when a Turn starts, I go to Oval; no Move may enter a Station where ({ENDLESS})",
        f"rule 1.3.b does not apply if {ENDLESS}",
        "when a Turn ends, for each Station, I gain a Pigeon and I gain a Pigeon and I gain a Pigeon and I gain a Pigeon",
        "when a Turn ends, I take another Turn",
        "when a Turn ends, each Player misses 10 Turns",
        "when a Turn starts, each Player misses 10 Turns and I take another Turn",
    ],
)
def test_a_timeout_always_stands_and_someone_is_then_to_play(sentence):
    now = enacted(sentence)
    for _ in range(2):
        now = now.play(f"{now.to_play} : Timeout")
    assert now.to_play
    assert nomic.loads(now.gsd()).state == now.state


@pytest.mark.parametrize("who", ["each Player", "each other Player", 'Player "Garden"'])
def test_endless_missed_turns_shut_nobody_out(who):
    now, movers = enacted(f"when a Turn ends, {who} misses 10 Turns and I take another Turn"), []
    for _ in range(12):
        movers.append(now.to_play)
        now = now.play(f"{now.to_play} : Pass")
    assert all(len(set(movers[start : start + 4])) == 2 for start in range(9))


def test_a_player_who_can_carry_no_more_can_still_pass():
    now = enacted("when a Turn ends, for each Station, each Player gains a Pigeon")
    for _ in range(5):
        now = now.play(f"{now.to_play} : Pass")
    assert len(now.state.players["Rushton"].possessions) == limits.POSSESSIONS


def test_what_is_remembered_and_said_is_bounded():
    now = enacted(
        "each Station remembers a Stations called Seen; when a Turn ends,"
        " for each Terminus called Here, for each Station called There, Here's Seen gains There"
    )
    after, verdict = now.attempt("Rushton : Pass")
    assert verdict
    assert len(verdict.events) <= limits.RULE_EVENTS + 5
    assert after.describe()["remembered"] == []


@pytest.mark.parametrize(
    "sentence",
    [
        f"no Move may enter Epping if {HEAVY}",
        f"[LV+] costs 1 Red if {HEAVY}",
        f"[LV+] takes 5 minutes if {HEAVY}",
        f"rule 1.9.1 does not apply if {HEAVY}",
        f"after a Move, if {HEAVY}, I win",
    ],
)
def test_many_sentences_share_one_allowance_of_work(sentence, monkeypatch):
    now = enacted("; ".join([sentence] * 50)).direct("@set Garden blocking Oval")
    steps, take_step = [], Scope.value
    monkeypatch.setattr(Scope, "value", lambda scope, node: steps.append(node) or take_step(scope, node))
    now.check("Rushton : [LV+1] Clapham Common", explain=False)
    assert 0 < len(steps) < 2 * limits.RULE_WORK


@pytest.mark.parametrize(
    "sentence", ["when a Turn ends, it needs the Move not to be a Timeout", "nobody may Pass if the Move is a Timeout"]
)
def test_a_rule_against_timeouts_is_refused(sentence):
    with pytest.raises(nomic.Refusal, match="A Timeout always stands"):
        enacted(sentence)
