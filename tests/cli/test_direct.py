"""`nomic direct`."""

from pathlib import Path

import pytest
from support import BALHAM, record

import nomic


@pytest.fixture
def file(run):
    Path("g.mn").write_text(record(BALHAM), encoding="utf-8")
    return Path("g.mn")


def test_a_directive_that_stands_is_added(run, file):
    assert run("direct", file, "@join Cryer").status == 0
    assert run("direct", file, "address", "Cryer", "Cryer@example.org", "--json").json["added"] == [
        "@address Cryer Cryer@example.org"
    ]
    game = nomic.load(file)
    assert game.addresses == {"Cryer": ("cryer@example.org",)}
    assert "example.org" not in game.gsd()


@pytest.mark.parametrize(
    "words",
    [
        ["@resign Nobody"],
        ["@variants long-game"],
        ["@players A, B"],
        ["Rushton : Pass"],
        ["@resign Garden\nRushton : Pass"],
        ["@address Rushton a@b, c@d"],
        [""],
        ["@join Cryer", "--dry-run"],
    ],
)
def test_anything_else_leaves_the_record_as_it_was(run, file, words):
    assert run("direct", file, *words).status == (0 if "--dry-run" in words else 2)
    assert file.read_text(encoding="utf-8") == record(BALHAM)


def test_it_is_stamped_where_the_record_keeps_times(run, file):
    run("post", file, "Rushton : Pass", "--posted", "1999-09-14T10:00Z")
    assert [line[:9] for line in run("direct", file, "@join Cryer", "--json").json["added"]] == [
        "@posted 2",
        "@join Cry",
    ]


def test_an_address_above_the_players_finds_its_player():
    assert nomic.loads(record("@address rushton r@example.org", BALHAM)).addresses == {"Rushton": ("r@example.org",)}
