"""Trainblock and Trainblock Light, beyond their conformance cases. The positions are made up."""

import runpy
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from breaches.trainblock import BREACHES
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from nomic_variants.trainblock.board import Board
from nomic_variants.trainblock.journeys import journey_between
from nomic_variants.trainblock.network import MODES, members, network_of
from support import EXAMPLES, ROOT, game, record, verdict

import nomic
from nomic.speaker.news import what_next
from nomic.testing import check_random_play

PLAIN = runpy.run_path(str(ROOT / "benchmarks" / "trainblock.py"))
LIMITS = PLAIN["LIMITS"]
GAME = "@variants trainblock"
OPENED = f"{GAME} | A: Chesham | B: Abbey Wood"
both_games = pytest.mark.parametrize("variant", LIMITS)


def plain_moves(state, variant):
    return PLAIN["plain_moves"](PLAIN["PlainMap"](state), state, LIMITS[variant])


@st.composite
def positions(draw):
    variant = draw(st.sampled_from(list(LIMITS)))
    modes = draw(st.sampled_from([MODES, MODES, MODES, ("tube",), ("overground", "tram", "rail")]))
    network = network_of(modes)
    stations = st.sampled_from(network.named(network.served))
    a, b, *used = draw(st.lists(stations, min_size=2, max_size=12, unique=True))
    marks = draw(
        st.dictionaries(st.sampled_from(network.named(network.doubtful)), st.sampled_from(["stop", "interchange"]))
    )
    lines = [
        f"@variants {variant}",
        f"@modes {', '.join(modes)}",
        *(f"@mark {name} {mark}" for name, mark in marks.items()),
    ]
    lines += [f"@set A at {a}", f"@set B at {b}", *(f"@set visited {name}" for name in used)]
    return variant, game(*lines), draw(stations)


@settings(max_examples=200)
@given(positions())
def test_the_legal_moves_are_those_of_a_plain_search(drawn):
    variant, now, station = drawn
    wanted = plain_moves(now.state, variant)
    assert {move.destination for move in now.legal_moves()} == wanted
    assert now.winners == (() if wanted else ("B",))
    assert now.check(f"A: {station}").outcome == ("legal" if station in wanted else "illegal")
    assert nomic.loads(now.gsd()).state == now.state


@given(positions(), st.integers(0, 1000))
def test_the_journey_shown_keeps_the_rules(drawn, pick):
    variant, now, _ = drawn
    board = Board.of(now.state, LIMITS[variant])
    assume(moves := list(members(board.moves())))
    target = moves[pick % len(moves)]
    journey = journey_between(board, board.own, target)
    assert (journey[0].stations[0], journey[-1].stations[-1]) == (board.own, target)
    assert 2 <= len(journey) <= (LIMITS[variant] or 99)
    for one, following in pairwise(journey):
        assert one.stations[-1] == following.stations[0] in members(board.interchanges)
    for line, calls in journey:
        runs = [
            run
            for route in board.network.routes
            if route.line == line
            for run in (route.stations, route.stations[::-1])
        ]
        assert any(run[at : at + len(calls)] == calls for run in runs for at in range(len(run)))
        assert not set(calls[1:]) & set(members(board.blocked))


@both_games
@pytest.mark.parametrize("seed", range(3))
def test_random_play(variant, seed):
    check_random_play([variant], players=["Rushton", "Mrs Trellis"][:seed], seed=seed)


@both_games
@pytest.mark.parametrize("seed", range(4))
def test_the_bot_takes_a_win_and_gives_none_that_it_can_help(variant, seed):
    chance, now = Random(seed), nomic.new_game(variants=[variant])
    while not now.is_over and len(now.turns) < 4:
        board = Board.of(now.state, LIMITS[variant])
        after = now.play(now.best_play(now.to_play, chance))
        assert after.turns[-1].notes
        if list(board.wins()):
            assert after.winners == (now.to_play,)
            assert not plain_moves(after.state, variant)
        elif any(move.gain for move in after.every_move()):
            assert all(list(board.after(station).wins()) for station in members(board.moves()))
        now = now.play(chance.choice(now.legal_moves()))


def test_the_bot_plays_on_when_every_move_loses():
    network = network_of(MODES)
    others = set(network.names) - {"West Drayton", "Hampton Court"}
    now = game(GAME, f"@set visited {'; '.join(sorted(others))} | @set A at Hornchurch | @set B at Morden")
    assert "Every move gives B a win" in now.best_play("A", Random(0))


@pytest.mark.parametrize(("clause", "text"), BREACHES)
def test_breach(clause, text):
    assert verdict(text).problems[0].clause == clause


def test_a_legal_move_shows_its_journey():
    turn = game(GAME, "A: Chessington South | B: Bromley North | A: Hampton Court").turns[-1]
    assert (turn.route[0], turn.route[-1]) == ("Chessington South", "Hampton Court")
    assert [event.text.endswith("(South West Trains)") for event in turn.events] == [True, True, False]


@pytest.mark.parametrize(
    ("lines", "clause", "facts"),
    [
        (f"{OPENED} | A: Baker Street", "TB8b", "Chesham to Baker Street (Metropolitan)"),
        (f"{OPENED} | A: Tottenham Hale | B: Stoke Newington", "TB8c", "Hackney Downs or Seven Sisters"),
        (f"{OPENED} | A: Tottenham Hale | B: Pimlico", "TB8c/end", "Tottenham Hale to Pimlico (Victoria)"),
        (f"{GAME} | A: Abbey Wood | B: Berrylands | A: Fulwell", "TB8c", "cannot change or reverse at a stop"),
        (f"{GAME} | @modes dlr tram | A: Arena | B: Mudchute | A: Star Lane", "TB8c", "blocked or not"),
        (
            f"{GAME} | @modes tube | @set A at Aldgate East | @set B at Stratford | @set turn B | B: Bank",
            "TB10",
            "West Ham",
        ),
        ("@variants trainblock-light | A: Chesham | B: Beckton | A: Sundridge Park", "TB5'/count", "needs 4"),
        ("@variants trainblock-light | A: New Addington | B: Mill Hill East | A: Wembley Stadium", "TB5'", "needs 4"),
    ],
)
def test_a_refusal_gives_the_facts(lines, clause, facts):
    problem = verdict(lines).problems[0]
    assert problem.clause == clause
    assert facts in problem.message + problem.hint


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("a:kings  cross", "A: King's Cross St. Pancras"),
        ("Team A ( Mrs  Trellis ) : { first } EARL\u2019S\n  COURT { gains the win }", "A (Mrs Trellis): Earl's Court"),
        ("B: Kensington (Olympia)", "B: Kensington (Olympia)"),
        ("B: Fenchurch St", "B: Tower Hill"),
        ("B: elephant and castle { Note: a: [b] }", "B: Elephant & Castle"),
    ],
)
def test_a_move_is_read_as_people_type_it(text, reading):
    assert nomic.check(text, ["trainblock"]).reading == reading


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("A: Eping", "Did you mean Epping"),
        ("A: Edgware Road", "Edgware Road (Bakerloo) or Edgware Road (Circle)"),
        ("A: [LV+1] Epping", "no Actions"),
        ("A: Epping { Note", "not closed"),
        ("A:", "names no station"),
        ("C: Epping", "not a side"),
        ("A (B): Epping", "player's name"),
        ("@by Cryer | A (Garden): Epping", "both Garden and Cryer"),
        ("@modes tube", "must come before"),
        ("@rule fast", "no-consecutive"),
        ("@set A lv 3", "@set A at STATION"),
        ("@set visited ;", "empty"),
        ("@time Mon 0900", "before"),
        ("@join Cryer", "no directive"),
    ],
)
def test_unreadable(line, words):
    ruling = verdict(OPENED, line)
    assert ruling.outcome == "unreadable"
    assert words in ruling.problems[0].message + ruling.problems[0].hint


def test_a_problem_points_at_the_station():
    problem = game(OPENED).check("A (Garden):  Baker Street { hm }").problems[0]
    assert (problem.column, problem.width) == (14, 12)


def test_a_doubtful_mark_that_bars_a_move_is_named_and_can_be_corrected():
    now = game(GAME, "A: South Quay | B: North Wembley")
    assert "@mark Camden Town interchange" in now.check("A: Edgware").problems[0].hint
    assert now.direct("@mark Camden Town interchange").check("A: Edgware").remarks == ()
    assert "doubtful" not in now.direct("@mark Camden Town stop").check("A: Edgware").problems[0].hint


def test_a_doubtful_mark_that_allows_a_move_is_named():
    assert "would be illegal" in game(GAME, "A: Bromley North | B: Selhurst | A: Edgware").turns[-1].remarks[0]
    assert game(OPENED, "A: Epping").turns[-1].remarks == ()


def test_a_doubtful_mark_that_decides_the_game_is_named():
    now = game(GAME, "A: Waltham Cross | B: Bromley North | A: Enfield Town")
    assert "if Grove Park were a stop, the move would be legal and win" in now.turns[-1].remarks[0]
    assert "A would have won" in " ".join(now.gsd().split())
    assert (now.winners, now.direct("@mark Grove Park stop").winners) == ((), ("A",))


def test_teams_read_back_and_hold():
    now = game(
        GAME, "@rule no-consecutive | @players Rushton, Garden, Cryer | rushton: Chesham | @by Trellis | B: Abbey Wood"
    )
    assert now.describe()["teams"] == {"A": ["Cryer", "Rushton"], "B": ["Garden", "Trellis"]}
    assert nomic.loads(now.gsd()).state == now.state
    assert now.check("A (RUSHTON): Epping").problems[0].clause == "TBM/consecutive"
    assert now.direct("@by Trellis").legal_moves() == []
    assert now.play("A: Epping").play("B: Hampton Court").check("Rushton: Morden")


def test_the_longest_position_reads_back():
    players = ", ".join(f"Mrs Trellis-of-North-Wales the {number}th" for number in range(100))
    now = game(GAME, f"@players {players} | @set visited {'; '.join(network_of(MODES).names)}")
    assert nomic.loads(now.gsd()).state == now.state


def test_an_allowed_move_stands():
    now = game(OPENED, "@allow | A: Baker Street")
    assert (now.to_play, now.state.at["A"], now.turns[-1].allowed) == ("B", "Baker Street", True)
    assert "TB8b" in now.turns[-1].remarks[0]
    assert nomic.loads(now.gsd()).state == now.state


def test_an_audit_passes_the_turn_only_for_the_side_to_play():
    audit = nomic.replay(record(OPENED, "B: Morden | A: Baker Street | B: Hampton Court"), keep_going=True)
    assert [bool(ruling) for ruling in audit.rulings] == [True, True, False, False, True]
    assert audit.game.state.at == {"A": "Chesham", "B": "Hampton Court"}


def test_the_picture_shades_what_each_side_blocks():
    now = game(OPENED)
    shaded = [mark.site for mark in now.scene().marks if (mark.kind, mark.owner) == ("shade", "B")]
    assert shaded == now.describe()["blocked"]


def test_the_commands(run):
    assert (
        run(
            "new",
            "g.mn",
            "Rushton",
            "Garden",
            "--variant",
            "trainblock",
            "--with",
            "@rule no-consecutive",
            "--with",
            "@modes tube",
        ).status
        == 0
    )
    assert run("post", "g.mn", "A: Chesham", "--by", "Rushton").status == 0
    assert run("check", "B: Abbey Wood", "--game", "g.mn").status == 2
    assert run("check", "B: Abbey Wood", "--json").json["assumed_variants"] == ["trainblock"]
    assert run("post", "g.mn", run("moves", "g.mn").out.splitlines()[0]).status == 0
    assert run("moves", "g.mn", "--to", "Baker Street", "--json").json["problems"][0]["rule"] == "TB8b"
    assert run("undo", "g.mn").status == 0
    assert run("state", "g.mn", "--json").json["state"]["pieces"]["B"] == {"station": None}
    assert "Blocking" in run("rules", "--game", "g.mn").out
    assert "Blocked by Rushton" in run("state", "g.mn", "--format", "svg").out
    assert run("play", "g.mn", "--bot", "A=random", "--seed", "1", stdin=b"Morden\nquit\n").status == 0
    assert len(nomic.load("g.mn").turns) == 3
    assert run("replay", "g.mn", "--html", "g.html").status == 0
    assert "Chesham" in Path("g.html").read_text(encoding="utf-8")
    assert "# Won by A" in run("autoplay", "--variant", "trainblock-light", "--bot", "planner", "--bot", "random").out


@both_games
def test_the_example_is_played_out(variant):
    assert nomic.load(EXAMPLES / "variants" / f"{variant}.mn").winners


def test_importing_it_loads_no_map():
    code = "import nomic_variants.trainblock.light, nomic_variants.trainblock.network as n; assert not n._whole_map.cache_info().misses"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("start", [GAME, OPENED])
@pytest.mark.parametrize(("who", "winner"), [("A", "B"), ("b", "A"), ("Garden", "A")])
def test_a_side_that_resigns_has_lost(start, who, winner):
    over = game(start.replace(GAME, f"{GAME} | @players Rushton, Garden"), f"@resign {who}")
    assert (over.winners, over.legal_moves(), over.best_play("A", Random(0))) == ((winner,), [], None)
    assert f"Won by {'Rushton' if winner == 'A' else 'Garden'}." in over.gsd()
    assert nomic.loads(over.gsd()).state == over.state


@pytest.mark.parametrize("then", ["@resign A", "@set turn B", "@allow | A: Epping"])
def test_nothing_follows_a_resignation(then):
    assert verdict(OPENED, "@resign B", then).problems[0].clause == "TB10/resign"


def test_only_a_side_or_its_player_resigns_and_only_from_a_game_in_play():
    assert "not a side" in verdict(OPENED, "@resign Nobody").problems[0].message
    won = nomic.load(EXAMPLES / "variants" / "trainblock.mn")
    with pytest.raises(nomic.Refusal, match="is over"):
        won.direct(f"@resign {won.winners[0]}")


def test_a_side_is_called_after_its_people_and_written_as_its_letter():
    played = game(GAME, "@players Rushton (A), Garden (B), Cryer (B) | A: Chesham | B: Abbey Wood")
    assert [turn.reading for turn in played.turns] == ["A: Chesham", "B: Abbey Wood"]
    assert played.turns[0].events[-1].text.startswith("Rushton now blocks")
    assert played.check("B: Bank").problems[0].message == "It is Rushton's turn."
    assert "Rushton's station" in played.check("A: Baker Street").problems[0].message
    for words in ("Rushton is to play", "| Rushton (A) ", "Blocked by Cryer's team"):
        assert words in played.gsd()
    assert {mark.label for mark in played.scene().marks if mark.kind == "piece"} == {"Rushton", "Cryer's team"}
    assert what_next(played) == "Rushton (A) is to play."
