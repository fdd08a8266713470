import pytest
from support import BALHAM, TWO, game, record, verdict

import nomic
from nomic.game.rulebook import rulebook

TEA = (
    "@amend tea.phrase = Tea with {player} | @amend tea.phase = post | @amend tea.cost = 2 Br | @amend tea.gain = 1 Gr"
)


def with_file(tmp_path, toml, *lines):
    (tmp_path / "house.toml").write_text(toml, encoding="utf-8")
    return nomic.replay(record(BALHAM, "@ruleset house.toml", *lines), tmp_path)


def test_an_amendment_outranks_a_variant_and_is_called_a_house_ruling():
    start = game("@variants long-game", BALHAM, "@amend opening-mc.cost = 5 Go")
    problem = start.check("Rushton : Pass [Opening MC]").problems[0]
    assert (problem.rule, problem.provenance) == ("1.7.28", "house")
    assert "opening-mc.cost = 5 Go" in problem.hint


def test_a_legal_play_says_that_it_rests_on_a_house_rule():
    played = game(BALHAM, "@amend collect.one-line = 2 Gr | Rushton : Clapham South | Garden : Pass")
    assert played.state.players["Rushton"].tokens["Gr"] == 2
    assert [turn.remarks for turn in played.turns] == [
        ("This rests on the game's house rules: collect.one-line = 2 Gr.",),
        (),
    ]


def test_an_action_can_be_enacted():
    played = game(BALHAM, TEA, "@amend tea.minutes = 20 | Rushton : Pass [tea with garden]")
    tokens = played.state.players["Rushton"].tokens
    assert (tokens["Br"], tokens["Gr"], played.turns[-1].minutes) == (3, 1, 30)
    assert verdict(BALHAM, TEA, "Rushton : [Tea with Garden] Pass").problems[0].rule == "1.3.a"
    assert verdict(BALHAM, "Rushton : Pass [Tea with Garden]").outcome == "unreadable"


def test_a_lost_action_can_be_given_terms():
    assert verdict(BALHAM, "@amend straddle.phrase = Straddling to {station} | Rushton : Pass [Straddling to Bank]")


def test_an_action_can_be_repealed_and_restored():
    repeal = "@amend knip.repealed = yes"
    assert verdict(BALHAM, repeal, "Rushton : Pass [Knip]").problems[0].provenance == "house"
    assert verdict(BALHAM, repeal, "@amend knip.repealed = no | Rushton : Pass [Knip]")


def test_a_list_of_stations_can_hold_commas():
    amended = game(TWO, "@amend holy.stations = Heathrow Terminals 1, 2, 3, elephant and castle, Oval")
    assert amended.state.rules["holy.stations"] == ("Heathrow Terminals 1, 2, 3", "Elephant & Castle", "Oval")


@pytest.mark.parametrize(
    ("amendment", "said"),
    [
        ("openning-mc.cost = 5 Go", "opening-mc.cost"),
        ("opening-mc.cost = lots", "amount of Tokens"),
        ("opening-mc.cost", "figure and its value"),
        ("worth.gold = 0", "from 1 to 100"),
        ("turn.minutes = -1", "whole number"),
        ("knip.phase = later", "pre, neutral or post"),
        ("holy.stations = Narnia", "No Station"),
        ("tea.cost = 1 Br", "tea.phrase first"),
        ("tea.phrase = knip", "already the phrase"),
        ("tea.phrase = {__import__}", "cannot be an Action's phrase"),
        ("knip.phrase = Nip", "taken"),
        ("knip.cost.provenance = certain", "not a provenance"),
    ],
)
def test_a_bad_amendment_is_explained(amendment, said):
    problem = verdict(TWO, f"@amend {amendment}").problems[0]
    assert said in f"{problem.message} {problem.hint}"


def test_every_key_takes_its_own_value():
    start = game(BALHAM)
    for figure in rulebook(start)["keys"]:
        assert start.direct(f"@amend {figure['key']} = {figure['value']}").check("Rushton : Clapham South"), figure


def test_a_finder_of_section_1_can_correct_a_figure_and_its_provenance(tmp_path):
    toml = """
        [knip]
        cost = { provenance = "attested", evidence = "Section 1", value = "9 Bu" }
        [rule."1.9.1/again"]
        provenance = "attested"
    """
    result = with_file(tmp_path, toml, "Rushton : Pass [Knip]")
    assert [(p.provenance, p.evidence) for p in result.verdict.problems] == [("attested", "Section 1")]
    assert result.game.state.rules.clauses["1.9.1/again"].provenance == "attested"
    again = result.game.direct("@amend knip.cost = 8 Bu").check("Rushton : Pass [Knip]").problems[0]
    assert (again.provenance, again.evidence) == ("house", "amended for this game")


@pytest.mark.parametrize(("toml", "said"), [("cost = 5 Go", "not valid TOML"), ("[knip]\ncots = 1", "knip.cost")])
def test_a_bad_file_is_named(tmp_path, toml, said):
    problem = with_file(tmp_path, toml).verdict.problems[0]
    assert "house.toml" in problem.message
    assert said in f"{problem.message} {problem.hint}"


def test_stacks_cannot_be_amended_out_of_their_limits():
    assert verdict(TWO, "@set stack Oval ReReRe | @amend stacks.height = 2").problems[0].rule == "1.14.3"


def test_an_abolished_possession_is_gone():
    amended = game(TWO, "@set Garden carrying Hard Hat, Pigeon | @amend possession.hard-hat.repealed = yes")
    assert amended.state.players["Garden"].possessions == ("Pigeon",)
