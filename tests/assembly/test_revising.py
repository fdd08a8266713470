"""Rules 0.4.b and 0.4.3."""

from datetime import UTC, datetime

import pytest

import nomic
from nomic.speaker.door import Door
from nomic.speaker.writers import SPEAKER, Writer

RECORD = """@players Rushton, Garden, Mrs Trellis
@posted 2027-01-04
@propose Mrs Trellis "Cheaper": amend opening-mc.cost = 2 Go
@vote 1 Garden AGAINST
"""
REVISE = '@revise Mrs Trellis 1 "Cheapest": amend opening-mc.cost = 1 Go'
TRELLIS = Writer(("Mrs Trellis",))


@pytest.fixture
def door():
    return Door.of(nomic.loads(RECORD), datetime(2027, 1, 11, tzinfo=UTC))


def read_back(door):
    game = nomic.loads(door.text())
    assert nomic.loads(game.gsd()).state == game.state
    return game.describe()


def test_a_revision_starts_the_vote_afresh(door):
    assert door.submit(REVISE, TRELLIS).is_taken
    proposal = read_back(door)["proposals"]["1"]
    assert (proposal["title"], proposal["votes"], proposal["revisions"]) == ("Cheapest", {}, 1)
    assert proposal["closes"] == "2027-01-21T12:00Z"


def test_a_withdrawal_ends_it_and_costs_nothing(door):
    assert door.submit("@withdraw Mrs Trellis 1", TRELLIS).is_taken
    for late in ("@vote 1 Rushton FOR", "@count 1", REVISE, "@withdraw Mrs Trellis 1"):
        assert door.submit(late, SPEAKER).verdict.problems[0].rule == "0.4.b"
    state = read_back(door)
    assert (state["proposals"]["1"]["status"], state["players"]["Mrs Trellis"]["kudos"]) == ("withdrawn", 0)


@pytest.mark.parametrize("text", [REVISE, "@withdraw Mrs Trellis 1"])
def test_nobody_else_may_give_them(door, text):
    assert door.submit(text, Writer(("Garden",))).is_barred


@pytest.mark.parametrize(
    "text", ["@withdraw", "@withdraw 1", REVISE.replace(" 1 ", " ", 1), REVISE.replace("cost", "x")]
)
def test_a_misshapen_one_changes_nothing(door, text):
    assert not door.submit(text, SPEAKER).is_taken
    assert door.text() == RECORD
