"""Stored games keep opening. Each record in an edition's folder has beside it the State that it led to when it was made."""

import json

import pytest
from support import ROOT, verdict

import nomic
from nomic.engine.editions import LATEST_EDITION
from nomic.game.rulebook import installed_variants

RELEASED = (1, 2)


def stored(pattern):
    paths = sorted((ROOT / "tests").glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=[f"{path.parent.name}/{path.name}" for path in paths])


def kept_with(path):
    return json.loads(path.with_name(path.name.partition(".")[0] + ".json").read_text(encoding="utf-8"))


def holds(found, expected):
    """Later releases may add keys."""
    if isinstance(expected, dict):
        return all(key in found and holds(found[key], value) for key, value in expected.items())
    return found == expected


def assert_as_kept(game, path):
    expected = kept_with(path)
    assert holds(game.describe(), expected["state"]), game.describe()
    assert game.state == nomic.loads("\n".join(expected["position"])).state
    assert path.parent.name == f"edition-{game.edition}"


@pytest.mark.parametrize("edition", RELEASED)
def test_each_edition_has_a_record_of_each_ruleset(edition):
    names = {path.stem for path in (ROOT / "tests" / f"edition-{edition}").glob("*.mn")}
    since = {"capture-the-flag"}
    assert names >= {"vanilla", *(variant["id"] for variant in installed_variants())} - since


@stored("edition-*/*.mn")
def test_a_record_replays_as_it_did(path):
    replayed = nomic.replay(path.read_text(encoding="utf-8"))
    assert replayed.verdict
    assert_as_kept(replayed.game, path)
    if steps := kept_with(path).get("steps"):
        assert [step.kind for step in replayed.steps] == steps


@stored("edition-*/*.gsd")
def test_a_gsd_reads_back_as_it_did(path):
    assert_as_kept(nomic.load(path), path)


@stored("edition-2/differs-*.mn")
def test_a_ruling_differs_in_the_edition_before_but_a_spelling_does_not(path):
    before = nomic.replay(path.read_text(encoding="utf-8").replace("@edition 2", "@edition 1"))
    is_same = bool(before.verdict) and holds(before.game.describe(), kept_with(path)["state"])
    assert is_same == (path.stem in ("differs-gift", "differs-via", "differs-forum"))


def test_under_allow_a_later_spelling_stands_as_it_did():
    text = (ROOT / "tests/edition-2/differs-gift.mn").read_text(encoding="utf-8").replace("@edition 2", "@edition 1")
    allowed = nomic.loads(text.replace("Rushton : Pass", "@allow\nRushton : Pass"))
    assert allowed.state.players["Garden"].tokens["Go"] == 0


def test_a_later_edition_is_refused_by_name_before_anything_else_is_read():
    later = f"edition {LATEST_EDITION + 1}"
    assert f"of {later}" in verdict(f"@variants of-the-future | @{later} | @players A, B").problems[0].message
