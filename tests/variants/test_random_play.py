"""The one test that every ruleset must pass, alone and in every pair that does not conflict."""

import pickle
from itertools import combinations
from random import Random

import pytest

import nomic
from nomic.bots import candidates, random_play, with_posting_time
from nomic.game.rulebook import installed_variants
from nomic.testing import check_random_play
from nomic.vanilla.lost import recovered_rules

CONFLICTS = {variant["id"]: variant["conflicts"] for variant in installed_variants()}
PAIRS = [
    (a, b) for a, b in combinations(CONFLICTS, 2) if b not in CONFLICTS[a] and "*" not in CONFLICTS[a] + CONFLICTS[b]
]


@pytest.mark.parametrize("variants", [(), *((id,) for id in CONFLICTS)], ids=lambda ids: "+".join(ids) or "vanilla")
def test_each_ruleset(variants):
    assert check_random_play(variants, turns=40).turns


@pytest.mark.parametrize("variants", PAIRS, ids="+".join)
def test_each_pair(variants):
    # A first Turn under enacted rules tries every Station, which is slow, so few are played.
    turns = 2 if "capture-the-flag" in variants else 10
    assert check_random_play(variants, seed=PAIRS.index(variants), turns=turns).turns


RECOVERED = list(recovered_rules())
PLAYERS = ["Rushton", "Garden"]
PURSE = "20 Bk, 20 Re, 20 Bu, 20 Gr, 20 Br"


def equipped(ids):
    """Both Players are at an Airport Interchange, and have what the recovered Actions need."""
    directives = [*(f"@adopt {id}" for id in ids), "@set wild Epping"]
    for player in PLAYERS:
        directives += [f"@set {player} tokens {PURSE}", f"@set {player} at Liverpool Street (CN)"]
        directives.append(f"@set {player} carrying {'Spanger' if 'spanging' in ids else 'Money Belt'}")
    return directives


def with_an_enacted_action(game, id, chance):
    """A random Play that holds the Action, if one is found."""
    if game.state.rules.actions[id].phase == "pre":
        plays = [move for draft in game.legal_actions("", [id]) for move in game.legal_moves(draft.play)]
    else:
        plays = [play for move in ("Pass", *game.legal_moves()) for play in game.legal_actions(move, [id], every=False)]
    return chance.choice(plays) if plays else None


@pytest.mark.parametrize("ids", [*([id] for id in RECOVERED), RECOVERED], ids=[*RECOVERED, "all"])
def test_each_recovered_rule(ids):
    game = check_random_play(players=PLAYERS, directives=equipped(ids), turns=12)
    assert pickle.loads(pickle.dumps(game)).state == game.state


@pytest.mark.parametrize("id", RECOVERED)
def test_random_play_goes_on_from_each_recovered_action(id):
    """The Actions are played in the order that the rule gives them."""
    chance = Random(0)
    game = nomic.new_game(PLAYERS, directives=[*equipped([id]), "@set Rushton lv 1"])
    for action in game.state.rules._enacted:
        if action == "collecting":
            game = game.direct("@set Rushton at Bank (CN)").direct("@set Rushton lv 0")
        play = with_an_enacted_action(game, action, chance)
        assert play, action
        game = game.play(play)
        assert nomic.loads(game.gsd()).state == game.state
        assert pickle.loads(pickle.dumps(game)).play("Garden : Pass").state == game.play("Garden : Pass").state
        game = game.play("Garden : Pass")
        branch = game
        for _ in range(2):
            branch = branch.play(random_play(branch, candidates(branch)[0], chance))
            assert nomic.loads(branch.gsd()).state == branch.state
        assert nomic.loads(branch.record()).state == branch.state


@pytest.mark.parametrize("variant", ["pachisi-crescent", "solipsism", "free-for-all", "baker-street", "chalk-farm-84"])
def test_the_recovered_rules_with_a_variant(variant):
    players = nomic.new_game([], [variant], make_up=True).players
    directives = [*(f"@adopt {id}" for id in RECOVERED), "@set wild Epping"]
    directives += [f"@set {player} tokens {PURSE}" for player in players]
    game = check_random_play([variant], directives=directives, turns=10)
    assert pickle.loads(pickle.dumps(game)).state == game.state
    game = with_posting_time(nomic.new_game([], [variant], directives=directives, make_up=True))
    plays = game.legal_actions(game.legal_moves()[0], game.state.rules._enacted, every=False)
    assert plays
    for play in plays[::12]:
        after = game.play(play)
        assert nomic.loads(after.gsd()).state == after.state
