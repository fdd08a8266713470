"""The coach offers only legal Plays, one idea at a time, and explains each term as it first appears."""

import re
from random import Random

import pytest
from support import BALHAM, TWO, game

import nomic
from nomic.bots import autoplay, candidates, planned_play, with_posting_time
from nomic.bots.coaching import MEANINGS, coach
from nomic.game.rulebook import installed_variants


def unexplained(position, said):
    """The glossary's terms, and the coach's, whose first use has no meaning after it."""
    for station in sorted(position.state.board.stations, key=len, reverse=True):
        said = said.replace(station, "there")
    terms = {*position.so_far.referee.rules._glossary, *MEANINGS} - {"Go"}
    firsts = [re.search(rf"\b{term}s?\b( \()?", said) for term in terms]
    return [first[0] for first in firsts if first and not first[1]]


@pytest.mark.parametrize("city", ["london", "paris", "sydney"])
def test_whoever_follows_the_coach_plays_legally_and_meets_no_unexplained_term(city):
    def follow(position, player, chance):
        aim, words, stations, play = coach(position, player)
        verdict = position.check(play.text)
        assert (bool(verdict), verdict.route[-1:]) == (True, stations)
        assert (position.state.board.goal in aim, bool(words)) == (True, True)
        assert unexplained(position, f"{aim} {words} {play.label}") == []
        return play.text

    start = nomic.new_game(["Ann", "Bob"], ["short-game"], map=city)
    *_, end = autoplay(start, {"Ann": follow, "Bob": planned_play}, Random(1))
    assert end.is_over


@pytest.mark.parametrize("variant", [each["id"] for each in installed_variants()])
def test_under_every_ruleset_there_is_an_aim_and_a_legal_play(variant):
    position = with_posting_time(nomic.new_game(variants=[variant], make_up=True))
    aim, words, _, play = coach(position, candidates(position)[0])
    assert aim
    assert position.check(play.text)
    if position.action_ids():
        assert unexplained(position, f"{aim} {words}") == []


def test_no_meaning_needs_another():
    assert unexplained(game(BALHAM), " ".join(MEANINGS.values())) == []


def test_an_idea_that_has_been_met_gives_way_to_the_next():
    position = game(TWO, "@set Rushton at Debden | @set Rushton tokens 3 Go | @set Garden at Stanmore")
    first = coach(position, "Rushton")
    second = coach(position.play(first.play.text).play("Garden : Pass"), "Rushton")
    assert "[LV+" in second.play.text
    assert ("LV (your speed)" in first.words, "LV" in second.words) == (True, False)


def test_it_warns_of_a_shunt_only_where_there_is_gold_to_lose():
    close = f"{BALHAM} | @set Garden at Tooting Bec"
    assert "Take care" in coach(game(close, "@set Rushton tokens 1 Go"), "Rushton").words
    assert "Take care" not in coach(game(close), "Rushton").words


@pytest.mark.parametrize(("taking", "loss"), [("", ". "), (", taking Gold", ", and took your Gold. ")])
def test_it_says_that_you_have_been_shunted(taking, loss):
    position = game(
        f"{TWO} | @set Rushton at Euston (NT) | @set Rushton tokens 1 Go | @set Garden lv 1 | @set Garden tokens 1 Re",
        "@set Garden at King's Cross St. Pancras (NT) towards Euston | @set turn Garden",
        f"Garden : Euston (NT) [Shunting Rushton to Warren Street (NT){taking}]",
    )
    assert coach(position, "Rushton").words.startswith(f"A rival gave you a Shunt (a shove along the track){loss}")


def test_a_warning_says_where_to_go_and_names_no_gold_that_you_lack():
    position = game(BALHAM, "@set Garden at Euston (NT) | @set Garden tokens 9 Go 2 Bk")
    _, words, (station,), _ = coach(position, "Rushton")
    assert words.endswith(f"a rival could win. The coach would go to {station}.")


def test_with_nobody_to_advise_it_still_gives_the_aim():
    aim, *rest = coach(game(BALHAM), None)
    assert ("Mornington Crescent" in aim, rest) == (True, ["", (), None])
