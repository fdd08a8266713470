"""What the conformance cases leave out: mostly the house rulings."""

import pytest
from support import BALHAM, TWO, game, look_up

SHUNT = f"{BALHAM} | @set Rushton lv 2 | @set Garden at Clapham Common"
THREE = "@players Rushton, Garden, Cryer | @set Rushton at Oval | @set Garden at Epping | @set Cryer at Stanmore"


@pytest.mark.parametrize(
    ("text", "path", "value"),
    [
        # Payment
        (f"{BALHAM} | @set Garden home Oval | @set Rushton tokens 9 Br 1 Go | Rushton : [Rent to Garden, paying Gold] Pass", "players/Garden/tokens/Go", 1),
        (f"{BALHAM} | @set Garden home Oval | @set Rushton tokens 3 Br 2 Si | Rushton : [Toll to Garden] Pass", "players/Garden/tokens/Si", 2),
        (f"{BALHAM} | @set Rushton tokens 10 Re 10 Bu | Rushton : [Bonanza] Pass", "players/Rushton/tokens/Bu", 0),
        (f"{BALHAM} | Rushton : Pass [Game Time: +0300]", "players/Rushton/tokens/Br", 2),
        (f"{BALHAM} | Rushton : Pass [Giving 1 Red Token to Drone]", "players/Drone/tokens/Re", 4),
        # Moves
        (f"{TWO} | Rushton : [Home: Canada Water] Canada Water", "pieces/Rushton/line", "EL"),
        (f"{BALHAM} | @set Rushton at Waterloo (JL) towards Southwark | @set Rushton carrying Hard Hat | Rushton : Southwark", "players/Rushton/tokens/Bk", 3),
        (f"{BALHAM} | @set Rushton at Oval towards Kennington | @set Rushton lv 2 | @set Garden blocking Waterloo | Rushton : Oval", "pieces/Rushton/station", "Oval"),
        (f"{BALHAM} | @set bridges up | @set Rushton at Vauxhall | Rushton : [Walking to Pimlico] Pimlico", "pieces/Rushton/station", "Pimlico"),
        (f"{BALHAM} | Rushton : [Home: Epping] Clapham South", "players/Rushton/home", "Epping"),
        (f"{BALHAM} | @set Rushton lv 12 | Rushton : [LV-1] Pass", "players/Rushton/lv", 11),
        # Shunts
        (f"{SHUNT} | @set Rushton at Oval towards Stockwell | @set Rushton lv 1 | @set Garden at Stockwell (NT) | Rushton : Stockwell [Shunting Garden to Brixton]", "pieces/Garden/line", "VC"),
        (f"{SHUNT} | @set Rushton at Tooting Bec towards Morden | @set Rushton lv 3 | @set Garden at South Wimbledon | Rushton : South Wimbledon [Shunting Garden to Morden]", "pieces/Garden/station", "Morden"),
        (f"{SHUNT} | @set Drone at Clapham Common | Rushton : Clapham Common [Shunting Garden and Drone to Balham, taking Red]", "pieces/Drone/station", "Balham"),
        # Wild Stations
        (f"{BALHAM} | @set wild Epping | @set wild Bank | @set wild Watford | Rushton : Clapham South [Clapham South Wild]", "wild", ["Bank", "Watford", "Clapham South"]),
        # The order of play
        (f"{THREE} | @resign Rushton", "to_play", "Garden"),
        (f"{THREE} | @inactive Rushton | @inactive Garden | @inactive Cryer | @active Garden", "to_play", "Garden"),
        (f"{THREE} | Rushton : Pass [Blocking Stockwell] | @resign Rushton | Garden : Pass", "blocked", ["Stockwell"]),
        (f"{THREE} | Rushton : Pass [Blocking Stockwell] | @resign Rushton | Garden : Pass | Cryer : Pass", "blocked", []),
        (f"{THREE} | @set Garden carrying Drone Stick | @inactive Garden", "players/Drone/active", False),
        (f"{BALHAM} | @set Rushton timeouts 2 | Rushton : Pass | Garden : Pass | Rushton : Timeout", "players/Rushton/active", True),
        # The clock
        (f"@time Sun 2350 | {BALHAM} | Rushton : Pass", "time", "Mon 0500"),
        (f"@time Sat 2350 | {BALHAM} | @set Rushton at Bank (CN) towards St. Paul's | Rushton : [LV+1] [Taking a Bow] Pass", "time", "Sun 0510"),
        # Manoeuvres
        (f"{BALHAM} | @set Rushton trail Canary Wharf, Tower Hill, Westminster, Piccadilly Circus, Hyde Park Corner | @set Rushton home Paddington | Rushton : [Home] Paddington (CL)", "players/Rushton/tokens/Si", 1),
        (f"{BALHAM} | @set Rushton trail Morden | @set Rushton spent Morden Paradox Gambit | @set Rushton home High Barnet | Rushton : [Home] High Barnet", "players/Rushton/tokens/Go", 0),
    ],
)  # fmt: skip
def test_ruling(text, path, value):
    assert look_up(game(text).describe(), path) == value


@pytest.mark.parametrize(
    ("setting", "play", "rule", "said"),
    [
        ("@set Rushton lv 3", "Oval", "1.5.0", "LV 5 from Balham reaches Oval"),
        ("@set Rushton lv 0", "Clapham South", "1.5.0", "At LV 0"),
        ("@set Rushton lv 5", "Vauxhall (VC)", "1.5.11", "Add [Line Change] before"),
        ("@set Garden blocking Clapham South", "Clapham South", "1.9.1", "until Garden's next Turn ends"),
        ("@set Garden home Clapham South", "Clapham South", "1.12.3", "Rent to Garden"),
        ("@set Rushton tokens 1 Go", "[Opening MC] Pass", "1.7.28", "costs 3 Gold; Rushton has 1 Gold"),
        ("@set mc open", "[Opening MC] Pass", "1.7.28", "open already"),
        ("@set Rushton lv 4", "Oval [LV+1]", "1.3.a", "before the Move"),
        ("@set Rushton lv 1", "Pass [Straddling] [LV+1]", "1.7.1", "its rule is lost"),
        ("@set Rushton lv 1", "Oval [Straddling]", "1.5.0", "not Oval"),
    ],
)
def test_a_refusal_names_the_rule_in_the_way_and_what_would_work(setting, play, rule, said):
    problem = game(BALHAM, setting).check(f"Rushton : {play}").problems[0]
    assert problem.rule == rule
    assert said in f"{problem.message} {problem.hint}"


def test_a_house_clause_of_an_attested_rule_is_called_house():
    start = game(BALHAM, "@set Garden blocking Clapham South")
    again, far = (start.check(f"Rushton : Pass [Blocking {name}]").problems[0] for name in ("Clapham South", "Oval"))
    assert [(p.rule, p.provenance) for p in (again, far)] == [("1.9.1", "house"), ("1.9.1", "attested")]


@pytest.mark.parametrize(
    ("setting", "play", "provenance"),
    [
        ("@set Rushton home Morden", "[Home] Pass", "house"),
        ("@set Rushton tokens none", "[Purchasing Hard Hat] Pass", "house"),
        ("@set Rushton tokens none", "[Purchasing Harmonica] Pass", "attested"),
        ("@set Rushton tokens none", "Pass [Blocking Tooting Bec]", "attested"),
        ("@set Rushton tokens 1 Re", "Pass [Blocking Tooting Bec] [Blocking Clapham South]", "proposed"),
        ("@set time Sun 1000 | @set Rushton home Temple", "[Home] Temple (DS)", "house"),
        ("@amend knip.bars = Bu | @set Garden knip", "[Bridges Up] Pass", "house"),
        ("@amend knip.phase = pre", "Pass [Knip]", "house"),
        ("@amend spoon.minutes = 10 | @set Rushton carrying Spoon Clamp", "[LV+1] Pass", "house"),
        ("@amend blocking.cost = 2 Re", "Pass [Blocking Oval]", "attested"),
    ],
)
def test_a_refusal_is_only_as_sure_as_the_figures_that_it_turns_on(setting, play, provenance):
    assert game(BALHAM, setting).check(f"Rushton : {play}").problems[0].provenance == provenance


@pytest.mark.parametrize(
    "rest", ["Pass [Game Time: +0500]", "Oval (CN)", "Pass [Striling to Bank (VC)]", "[Crash] Pass"]
)
def test_nothing_after_a_lost_action_makes_a_play_illegal(rest):
    for variants in ("vanilla", "ruttsborough-58"):
        assert game(f"@variants {variants}", BALHAM).check(f"Rushton : [Straddling] {rest}").outcome == "referee"


def test_the_moves_listed_are_all_that_are_legal():
    start = game(BALHAM, "@set Rushton at Kennington (NT) | @set Rushton lv 9 | @set Garden home Bank")
    board = start.state.board
    spots = [(station, line) for station in board.stations for line in board.lines_at(station)]
    legal = {
        spot
        for spot in spots
        if board.distances("Kennington")[spot[0]] <= 9 and start.check("Rushton : {} ({})".format(*spot))
    }
    assert {(move.destination, move.line) for move in start.legal_moves()} == legal | {(None, None)}


def test_the_gsd_shows_every_state_of_play():
    settings = (
        "@set Garden knip | @set Garden loop | @set Garden blocking Oval | @set cascade on | @set bridges up"
        " | @set circle clockwise | @set speed limit 6 on NT | @set wild Bank | @set stack Angel BkGo"
        " | @set Garden carrying Spoon Clamp, Drone Stick, Pigeon, Pigeon | @set Garden fed 2 | @set Garden home Epping"
    )
    shown = game(BALHAM, settings).gsd().partition("Position")[0]
    for fact in (
        *("Knip holds", "Loop holds", "Oval is Blocked", "Cascade is running", "Bridges are Up", "is Clockwise"),
        *("6 on NT", "Bank is Wild", "BlGo", "Garden is in Spoon", "holds the Drone Stick", "Pigeon x2", "has eaten"),
        *("Epping", "northbound to Clapham South", "To play: Rushton"),
    ):
        assert fact in shown
