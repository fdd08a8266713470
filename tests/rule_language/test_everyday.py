"""Rules as people write them. All are made up."""

import pytest

import nomic

START = nomic.loads(
    "@edition 3\n@players Ann, Bob, Cy\n@set Ann at Balham (NT)\n@set Ann lv 1\n@set Bob at Clapham South (NT)\n"
    "@set Cy at Epping (CN)\n@set Ann tokens 3 Re 3 Bu 3 Bl 5 Go\n@set Bob tokens 1 Re 1 Go\n@set Cy tokens 1 Bu\n"
)


def under(text):
    return START.direct(f'@enact "Ours": {text}')


@pytest.mark.parametrize(
    ("text", "play", "gold"),
    [
        ("If you land on Clapham South, you get 2 gold.", "Clapham South", (2, 0, 0)),
        ("If you land on Clapham South, you get 2 gold.", "Tooting Bec", (0, 0, 0)),
        ("When I arrive at a Station where another Player is, we both lose 1 Gold", "Clapham South", (-1, -1, 0)),
        ("when two players are at the same station they both lose 1 gold", "Tooting Bec", (0, 0, 0)),
        ("After a move, if I am at the same station as another player, they lose 1 gold", "Clapham South", (0, -1, 0)),
        ("After passing, if I am next to another player, I steal 1 Gold from them", "Pass", (1, -1, 0)),
        ('When I arrive at a Station whose name contains "Bec", everyone gains 1 Gold.', "Tooting Bec", (1, 1, 1)),
        ("When I land on a station whose name starts with T, gain 1 Gold", "Tooting Bec", (1, 0, 0)),
        ("When I land on a station whose name starts with T, gain 1 Gold", "Clapham South", (0, 0, 0)),
        ("When I arrive at a Station where another Player is, that Player loses 1 Gold", "Clapham South", (0, -1, 0)),
        ("Nobody may have more than 3 Gold.", "Pass", (-2, 0, 0)),
        ("A player who times out loses 1 gold", "Timeout", (-1, 0, 0)),
        ("A player who times out loses 1 gold", "Pass", (0, 0, 0)),
        ("Moving on the Northern Line costs 1 Gold", "Tooting Bec", (-1, 0, 0)),
        ("If a player has more than 3 gold at the end of their turn, they lose half their gold", "Pass", (-2, 0, 0)),
        ("Whenever I spend Tokens, each other Player gains 1 Gold", "Pass [Blocking Tooting Bec]", (0, 1, 1)),
        ("Whenever I spend Gold, each other Player gains 1 Gold", "Pass [Blocking Tooting Bec]", (0, 0, 0)),
        ("Blocking costs 1 extra gold", "Pass [Blocking Tooting Bec]", (-1, 0, 0)),
        ("The richest player pays 1 gold to the poorest player at the end of each turn", "Pass", (-1, 0, 1)),
        (
            "When I am shunted, I gain 1 Gold and the shunter loses 1 Gold",
            "Clapham South [Shunting Bob to Clapham Common]",
            (-1, 1, 0),
        ),
        (
            "[Bank It] is an action. The game remembers Tokens called Pot. I give 2 Gold to the Pot",
            "Pass [Bank It]",
            (-2, 0, 0),
        ),
    ],
)
def test_who_gains_and_loses(text, play, gold):
    with_it = under(text).play(f"Ann : {play}").state.players
    without = START.play(f"Ann : {play.removesuffix(' [Bank It]')}").state.players
    assert tuple(with_it[name].tokens["Go"] - without[name].tokens["Go"] for name in ("Ann", "Bob", "Cy")) == gold


@pytest.mark.parametrize(
    ("text", "banned", "allowed"),
    [
        ("A player may not end their move at the same station as another player", "Clapham South", "Tooting Bec"),
        ("A player carrying 2 Red may not enter Zone 2", "Clapham South", "Tooting Bec"),
        ("No one may move more than 1 station", "[LV+1] Tooting Broadway", "Tooting Bec"),
        ("Players in Zone 3 can't block", "Pass [Blocking Tooting Bec]", "Pass"),
        (
            "A player who has 1 Gold may not be shunted",
            "Clapham South [Shunting Bob to Clapham Common]",
            "Clapham South",
        ),
    ],
)
def test_what_is_forbidden(text, banned, allowed):
    assert START.check(f"Ann : {banned}")
    assert under(text).check(f"Ann : {banned}").problems[0].rule == "5.1"
    assert under(text).check(f"Ann : {allowed}")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("When I arrive at a Station next to a Player, they lose 1 Red", "not clear who"),
        ("You may not Pass if you passed last Turn", "Remember it"),
        ("The maximum LV is 8", "amend"),
    ],
)
def test_what_is_unclear_is_refused(text, said):
    with pytest.raises(nomic.Refusal) as refusal:
        under(text)
    [problem] = refusal.value.problems
    assert said in f"{problem.message} {problem.hint}"


@pytest.mark.parametrize(
    "text", ["when I arrive at Bank, I become Tired", "If two or more players are at Bank, Bank becomes Blocked"]
)
def test_the_mended_rule_is_taken(text):
    with pytest.raises(nomic.Refusal) as refusal:
        under(text)
    assert "5.1" in START.direct(refusal.value.problems[0].remedy).describe()["enacted"]


def test_a_refusal_names_the_player():
    game = under("When a player arrives at Tooting Bec, they must pay 9 Gold to the player with the fewest Red")
    assert "Ann's Tokens are" in game.check("Ann : Tooting Bec").problems[0].message


def test_what_is_stored_means_the_same_whoever_is_playing():
    game = under("anyone who lands on earl's court or elephant and castle loses a turn")
    assert nomic.loads(game.gsd()).state == game.state
    assert "misses 1 Turn" in game.state.rules.clauses["5.1"].text
