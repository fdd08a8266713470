"""The one test that every ruleset must pass, alone and in every pair that does not conflict."""

from itertools import combinations

import pytest

from nomic.game.rulebook import installed_variants
from nomic.testing import check_random_play

CONFLICTS = {variant["id"]: variant["conflicts"] for variant in installed_variants()}
PAIRS = [
    (a, b) for a, b in combinations(CONFLICTS, 2) if b not in CONFLICTS[a] and "*" not in CONFLICTS[a] + CONFLICTS[b]
]


@pytest.mark.parametrize("variants", [(), *((id,) for id in CONFLICTS)], ids=lambda ids: "+".join(ids) or "vanilla")
def test_each_ruleset(variants):
    assert check_random_play(variants, turns=40).turns


@pytest.mark.parametrize("variants", PAIRS, ids="+".join)
def test_each_pair(variants):
    assert check_random_play(variants, seed=PAIRS.index(variants), turns=10).turns
