"""Infrastructure: the rulings that the conformance cases leave out, the listed moves, the bot and the commands."""

from pathlib import Path
from random import Random

import pytest
from breaches.infrastructure import AGAIN, BREACHES, HIGHWAY, TEAM
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES, game, record, verdict

import nomic
from nomic.bots import BOTS, autoplay
from nomic.testing import check_random_play

ID = "@variants infrastructure"
FOUR = f"{TEAM}, Trellis (N12)"
MOVE = "Rushton : D04 right H04 hat04"
ENDS = f"{TEAM} | @ends Monday, August 17th 2015 12:00 GMT"
NAMES = ("Rushton", "Garden", "Cryer", "Trellis", "Lyttleton")


def players(played):
    return played.describe()["players"]


def audited(*parts):
    return nomic.replay(record(*parts), keep_going=True).game


def pointed_at(problem):
    return problem.source[problem.column - 1 :][: problem.width]


@pytest.mark.parametrize(("clause", "text"), BREACHES)
def test_breach(clause, text):
    assert clause in [problem.clause for problem in verdict(text).problems]


@pytest.mark.parametrize(
    "text",
    [
        "rushton:d4 RIGHT h 04 Hat 04",
        "Rushton : D04 right\n    H04 {so there}\nhat04 { costs card H 04, gains 2 cards }",
        "Rushton : D04 right H04 \u201chat04\u201d",
        "Rushton :\nCard: hat04\nDestination: H04\ndirection : Right\nStarting point: D04",
        "Rushton :\n  Starting point: D04\n\tDirection: right\nDestination point: H04\n  Card: hat04",
    ],
)
def test_ways_to_write_a_move(text):
    assert nomic.loads(record(TEAM) + text).state == game(TEAM, MOVE).state
    assert nomic.loads(game(TEAM).play(text).record()).turns[0].reading == MOVE


def test_names_notes_and_colours_as_typed():
    text = "O\u2019Hara :\nCard: \u00e9clair04\nColor: Red/BLUE\nStart: D04\nDirection: right\nDestination: E04\n{ Note: a\n b }"
    turn = nomic.loads(record(ID, "@players O'Hara (D04, precious)") + text).turns[0]
    assert (turn.reading, turn.notes) == ("O'Hara : D04 right E04 \u00e9clair04, red/blue", ("a b",))


@pytest.mark.parametrize(
    ("text", "culprit", "words"),
    [
        ("Rushten : D04 right H04 hat04", "Rushten", "Did you mean Rushton?"),
        ("Rushton : D04 rihgt H04 hat04", "rihgt", "Did you mean right?"),
        ("Rushton : D04 right W04 wizard04", "W04", "Did you mean WX04?"),
        ("Rushton : D04 down D21 dragon21", "D21", "01 to 20"),
        ("Rushton : D04 right H04 hat04, grey", "grey", "gray"),
        ("Rushton : D04 right H04 hat04, red/blue/green", "green", "two if it is a special"),
        ("Rushton : D04 right H04 hat", "hat", "two digits"),
        ("Rushton : D04 right H04", "4", "short of a card"),
        ("Rushton : D04 right hat", "hat", "where a square should be"),
        ("Rushton : D04 right H04 hat04 { so", "{", "never closed"),
        ("Rushton :\nStart: D04\n  Directoin: right", "Directoin", "Did you mean Direction"),
        ("Rushton :\nStart: D04\nCard: hat04", "Rushton", 'lacks "Direction:" and "Destination:"'),
        ("Rushton :\nStart: D04\nStart: D05", "Start:", "second Starting point"),
        ("Rushton : D05 right H05 hat05", "D05", "Start from D04"),
        ("Rushton : D04 up H04 hat04", "up", 'Write "right"'),
        ("Rushton : D04 left H04 hat04", "left", "H04 is right from here"),
        ("Rushton : D04 right YZ04 yak04", "YZ04", "Aim at WX04"),
        ("Rushton : D04 right IJ04 hat05", "hat05", "starts with I or J"),
        ("Garden : WX04 up WX01 wizard01, green", "green", "red, orange, brown or gray"),
        ("@debris S05, IJ12", "IJ12", "Cryer's base"),
        ("@debris S05,\n#01", ",", "is a comment"),
        ("@debirs S05", "@debirs", "Did you mean @debris?"),
        ("@columns # A D IJ WX # ours", "#", "no comment"),
        ("@ends soon", "soon", "not a posting time"),
        ("@by Gardne", "Gardne", "Did you mean Garden?"),
        ("@set route reached D04 right 3", "3", "teammate's base"),
        ("@set route unfinished D04 right 17", "17", "through WX04"),
        ("@set moves Rushton 99999999999", "99999999999", "whole number"),
    ],
)
def test_a_refusal_points_and_helps(text, culprit, words):
    problem = nomic.replay(record(TEAM) + text).verdict.problems[0]
    assert pointed_at(problem) == culprit
    assert words in f"{problem.message} {problem.hint}"


@pytest.mark.parametrize(
    "text",
    [
        "@players Rushton",
        "@players Rushton (D04), rushton (E04)",
        "@players Rushton (D04), Garden (D04)",
        "@debris D04 | @players Rushton (D04)",
        "@players Rushton (D04, Gold)",
        "@players Card (D04)",
        "@players " + ", ".join(f"P{n} ({'ABCDEF'[n // 20]}{n % 20 + 1})" for n in range(101)),
        "@columns A B",
        f"@players Rushton (D04) | {MOVE} | @debris A01",
        f"@players Rushton (D04) | {MOVE} | @columns D H K",
        "@players Rushton (D04) | @amend turns.moves = 6",
    ],
)
def test_bad_set_ups(text):
    assert verdict(ID, text).outcome == "unreadable"


def test_the_header_may_come_in_any_order():
    lines = ["@columns # ABC D", "@debris #01, ABC02 # a comment", "@players Rushton (#03), Garden (ABC 09)"]
    states = {game(ID, *lines[turn:], *lines[:turn], "Rushton : #03 up #01 00701").state for turn in range(3)}
    assert [players(game(ID, *lines))["Garden"]["at"], len(states)] == ["ABC09", 1]


def test_with_no_game_only_the_form_is_checked():
    assert nomic.check(MOVE).assumed_variants == ("infrastructure",)
    assert nomic.check("Rushton : D04 right H04 hat05", ["infrastructure"]).problems[0].rule == "IN5"
    assert nomic.check("Rushton : D04 right H05 hat05", ["infrastructure"]).problems[0].rule == "IN4"
    assert verdict(ID, MOVE, MOVE).outcome == "well-formed"


def test_what_lies_behind_debris_is_ignored_but_not_what_lies_before_it():
    assert players(game(TEAM, "@debris K04 | Rushton : D04 right YZ04 yak04"))["Rushton"]["at"] == "IJ04"
    assert verdict(TEAM, "@debris YZ04 | Rushton : D04 right YZ04 yak04").problems[0].rule == "IN7"


def test_ones_own_base_is_closed():
    text = "@set route unfinished D04 up 1 right 1 down 1 | Rushton : E04 left D04 dragon04"
    assert verdict(TEAM, text).problems[0].clause == "IN8/loop"


def test_a_route_may_be_joined_again_elsewhere_and_by_a_teammate_at_the_same_square():
    assert verdict(AGAIN.replace("down 10", "right 1"), "Cryer : K12 up K04 kite04")
    four = HIGHWAY.replace("(IJ12)", "(IJ12), Trellis (IJ01)")
    assert verdict(four, "Cryer : IJ12 up IJ04 ink04 | Trellis : IJ01 down IJ04 ink04")


def test_reaching_a_base_leaves_its_route_alone_and_always_earns_three():
    after = players(game(FOUR, "Cryer : IJ12 down IJ15 ink15 | Trellis : N12 left IJ12 ink12"))
    assert (after["Cryer"]["at"], after["Trellis"]["cards"]) == ("IJ15", 4)


def test_a_builder_scores_when_the_network_grows_later():
    two = game(TEAM, "Rushton : D04 right WX04 wizard04")
    assert two.describe()["team_points"] == 0
    three = two.play("Cryer : IJ12 up IJ04 ink04")
    assert [name for name, player in players(three).items() if player["scored"]] == ["Rushton", "Cryer"]
    assert players(three)["Garden"]["owed"] == {"cards": 4, "crayons": 1}


def test_the_achievement_is_settled_for_good():
    ring = "@players Rushton (D04), Garden (K04), Cryer (K12) | Rushton : D04 right K04 kite04 | Garden : K04 down K12 kite12"
    later = "@set route unfinished K12 left 3 | Cryer : G12 up G04 galaxy04"
    assert game(ID, ring, later).describe()["achievement"] == "Interplanetary Ring"


def test_a_player_shut_in_by_debris_may_wrap_sideways():
    shut = f"{ID} | @players Rushton (A01) | @debris A02, B01"
    assert players(game(shut, "Rushton : A01 left WX01 wizard01"))["Rushton"]["at"] == "WX01"
    assert game(shut, "@debris A20, YZ01").is_over


def test_an_unstated_colour_is_remarked_on():
    assert "not checked" in game(TEAM).check("Garden : WX04 up WX01 wizard01").remarks[0]
    assert not game(TEAM).check(MOVE).remarks


def test_the_deadline():
    assert verdict(ENDS, "@posted 2015-08-17T12:00Z", MOVE)
    assert "not checked" in game(ENDS).check(MOVE).remarks[0]
    late = game(ENDS, "@posted 2015-08-17T12:01Z")
    assert (late.legal_moves(), late.best_play("Rushton", Random(0))) == ([], None)
    assert players(audited(late.record(), MOVE))["Rushton"]["moves_used"] == 0


def test_an_audit_draws_a_move_with_a_wrong_card_and_its_route_links_nothing():
    after = audited(TEAM, "Rushton : D04 right WX04 wizard05 | Cryer : IJ12 up IJ04 ink04")
    assert [(p["moves_used"], p["cards"], p["scored"]) for p in players(after).values()] == [
        (1, 0, False),
        (0, 0, False),
        (1, 3, False),
    ]
    assert after.describe()["achievement"] is None
    assert nomic.loads(after.gsd()).state == after.state


@pytest.mark.parametrize(("meeting", "points"), [("IJ04", 3), ("K04", 0)])
def test_an_illegal_move_that_is_cut_off_voids_nothing(meeting, points):
    team = f"{ID} | @players Rushton (D04), Garden ({meeting[:-2]}01), Cryer (F12)"
    early = audited(team, "Rushton : D04 right IJ04 ink04 | Rushton : IJ04 right S04 star04")
    assert nomic.loads(early.gsd()).state == early.state
    after = early.play(f"Garden : {meeting[:-2]}01 down {meeting} {meeting}").play("Cryer : F12 up F04 fox04")
    assert after.describe()["team_points"] == points


@pytest.mark.parametrize("text", ["Rushton : D04 right YZ04 yak05", "Rushton : D05 up D01 dragon01", "Rushton : what"])
def test_an_audit_skips_any_other_move(text):
    assert audited(TEAM, text).state == game(TEAM).state


def test_allow_and_by():
    after = game(TEAM, "@allow | @by garden | Rushton : D04 right H04 hat05")
    assert after.state == game(TEAM, MOVE).state
    assert [remark.split(":")[0] for remark in after.turns[0].remarks] == [
        "Allowed in spite of IN5",
        "Posted by Garden for Rushton.",
    ]


@settings(max_examples=25)
@given(st.randoms(use_true_random=False), st.integers(3, 5), st.integers(0, 30), st.integers(0, 14))
def test_the_moves_listed_are_the_legal_ones(chance, size, debris, turns):
    columns = ("#", "AB", "C")
    squares = chance.sample([f"{column}{row:02}" for column in columns for row in range(1, 21)], size + debris)
    team = ", ".join(f"{name} ({base}, Precious)" for name, base in zip(NAMES[:size], squares, strict=False))
    played = game(ID, "@columns # AB C", f"@players {team}", *(f"@debris {square}" for square in squares[size:]))
    for _ in range(turns):
        if moves := played.legal_moves():
            played = played.play(chance.choice(moves))
    legal = set()
    for name, player in players(played).items():
        column, row = player["at"][:-2], player["at"][-2:]
        aims = [(way, f"{column}{n:02}") for way in ("up", "down") for n in range(1, 21)]
        aims += [(way, f"{other}{row}") for way in ("left", "right") for other in columns]
        plays = ((f"{name} : {player['at']} {way} {aim}", aim.replace("#", "7")) for way, aim in aims)
        legal |= {play for play, card in plays if played.check(f"{play} {card}")}
    listed = played.legal_moves()
    assert sorted(" ".join(move.play.split()[:5]) for move in listed) == sorted(legal)
    assert all(played.check(move).route == move.route for move in listed)
    assert played.is_over == (not legal)
    assert nomic.loads(played.gsd()).state == played.state


PIECES = (
    *("Rushton", "Garden :", ":", "D04", "#01", "WX 04", "right", "up", "hat04", "red", "/", ",", "(", ")", "{", "}"),
    *("\n", "\n ", "Card:", "Start:", "route", "met", "unfinished", "void", "after", "moves", "waiting", "0", "3", "#"),
    *("9" * 5000, "\u00df", "\u0130", "\u00b2", "\u0663", "_", "\0", '"', ";"),
)
STARTS = (
    "Rushton : ",
    "Rushton : D04 right H04 ",
    "@players ",
    "@columns ",
    "@debris ",
    "@set ",
    "@set route ",
    "@by ",
)


@settings(max_examples=300)
@given(st.sampled_from((ID, TEAM)), st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES), max_size=8))
def test_nothing_breaks_the_plugin(header, start, pieces):
    result = nomic.replay(record(header) + start + " ".join(pieces), keep_going=True)
    assert not [p for ruling in result.rulings for p in ruling.problems if "is broken" in p.message]


@pytest.mark.parametrize(
    "columns", ["# A B C D E F G H I J K L M N O P Q R S T U V W X Y Z", "# A BCDEFGHIJKLMNOPQRSTUVWXYZ"]
)
def test_any_grid_fits_the_page_and_reads_back(columns):
    debris = ", ".join(f"#{row:02}" for row in range(2, 20))
    team = ["Humphrey Richard Adeane Lyttleton Esq (#01)", "Harry (A05, Precious)", "Hal (A15)"]
    played = check_random_play(
        ["infrastructure"], players=team, directives=[f"@debris {debris}", f"@columns {columns}"]
    )
    grid = next(section for section in played.sections() if section.title == "Grid")
    assert max(len(line) for (line,) in grid.rows) <= 76


@pytest.mark.parametrize("seed", range(4))
def test_the_bot_gets_everyone_to_score(seed):
    chance = Random(seed)
    squares = chance.sample([f"{column}{row:02}" for column in "ABCDEFGHKLMNOPST" for row in range(1, 21)], 35)
    team = [f"{name} ({base})" for name, base in zip(NAMES, squares, strict=False)]
    start = nomic.new_game(team, ["infrastructure"], directives=[f"@debris {', '.join(squares[5:])}"])
    *_, end = autoplay(start, dict.fromkeys(NAMES, BOTS["planner"]), chance)
    assert (end.describe()["team_points"], end.is_over, end.winners) == (5, True, ())
    assert all(turn.notes for turn in end.turns)


def test_made_up_players_get_bases_and_teammates():
    made = players(nomic.new_game(["Ann (Precious)", "Garden (D04)"], ["infrastructure"], make_up=True))
    assert (list(made), made["Ann"]["tier"], made["Garden"]["at"]) == (["Ann", "Garden", "Rushton"], "Precious", "D04")


def test_the_commands(run):
    team = ("Rushton (D04)", "Garden (WX04, Precious)", "Cryer (IJ12)")
    extra = ("--with", "@debris S05, K09, #01", "--with", "@columns # D IJ K S WX")
    assert run("new", "g.mn", *team, "--variant", "infrastructure", *extra).status == 0
    fresh = Path("g.mn").read_text()
    line = run("moves", "g.mn", "--to", "WX04").out.strip()
    assert line == "Rushton : D04 right WX04 wizard04  { costs card W/X 04, gains 5 cards }"
    assert run("check", line, "--game", "g.mn").status == run("post", "g.mn", line).status == 0
    assert {move["player"] for move in run("moves", "g.mn", "--json").json["moves"]} == {"Garden", "Cryer"}
    assert "IN1" in run("moves", "g.mn", "--after", "Rushton").out
    assert "IN7" in run("moves", "g.mn", "--to", "IJ01").out
    assert "\n04 .  R-----------G\n" in run("state", "g.mn").out
    assert "May move next: Garden or Cryer" in run("state", "g.mn").out
    assert "Space Debris" in run("state", "g.mn", "--format", "svg").out
    assert run("undo", "g.mn").status == 0
    assert Path("g.mn").read_text() == fresh
    typed = b"hint\nD04 right WX04 wizard04\nquit\n"
    assert run("play", "g.mn", "--bot", "Garden", "--bot", "Cryer", "--seed", 1, stdin=typed).status == 0
    assert run("state", "g.mn", "--json").json["state"]["may_move"] == ["Rushton"]
    assert "Space Debris" in run("rules", "--variant", "infrastructure").out
    assert "# Over after 15 Turns." in run("autoplay", "--variant", "infrastructure", "--players", "Ann").out


def test_the_example():
    state = nomic.load(EXAMPLES / "variants" / "infrastructure.mn").describe()
    assert (state["team_points"], state["achievement"], state["to_play"]) == (4, "Galactic Highway", None)


def test_a_player_who_resigns_moves_no_more_and_keeps_what_they_built():
    before = game(FOUR, MOVE, "@set waiting Garden")
    after = before.direct("@resign rushton")
    assert players(after) == players(before)
    assert {move.player for move in after.legal_moves()} == {"Cryer", "Trellis"}
    assert "Resigned: Rushton" in after.gsd()
    assert nomic.loads(after.gsd()).state == after.state


@pytest.mark.parametrize("then", [MOVE, f"@allow | {MOVE}", "@resign Rushton"])
def test_a_resignation_is_final(then):
    assert verdict(TEAM, "@resign Rushton", then).problems[0].clause == "IN2/resign"
    assert players(audited(TEAM, "@resign Rushton", then))["Rushton"]["moves_used"] == 0


def test_the_game_is_over_when_resignations_leave_nobody_a_move():
    assert game(TEAM, MOVE, "@resign Garden | @resign Cryer").is_over
