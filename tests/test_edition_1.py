"""Stored games keep opening. Each record in edition-1/ has beside it the State that it led to when it was made."""

import json

import pytest
from support import ROOT, verdict

import nomic
from nomic.game.rulebook import installed_variants

FOLDER = ROOT / "tests" / "edition-1"


def holds(found, expected):
    """Later releases may add keys."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    return found == expected


@pytest.mark.parametrize("id", ["vanilla", *(variant["id"] for variant in installed_variants())])
def test_a_record_of_each_ruleset_replays_as_it_did(id):
    expected = json.loads((FOLDER / f"{id}.json").read_text(encoding="utf-8"))
    game = nomic.load(FOLDER / f"{id}.mn")
    assert holds(game.describe(), expected["state"]), game.describe()
    assert game.state == nomic.loads("\n".join(expected["position"])).state


def test_a_later_edition_is_refused_by_name_before_anything_else_is_read():
    assert "of edition 3" in verdict("@variants of-the-future | @edition 3 | @players A, B").problems[0].message
