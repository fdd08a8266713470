"""Rule 3.0.a: reading, refereeing and advising on Maps other than London's. The small Maps are made up."""

import ast
import re
from itertools import islice
from pathlib import Path
from random import Random

import pytest

import nomic
from nomic.bots import BOTS, autoplay, hint
from nomic.bots.coaching import coach
from nomic.engine.maps import bundled_city
from nomic.mail.finding import Finder
from nomic.testing import check_random_play

AWKWARD = [
    "Gran Vía",
    "Via Roma",
    "Road to Nowhere",
    "Arts, Crafts and Trades",
    "Mill (1)",
    "Опера",
    "東京",
    "Nørreport",
    "दिल्ली",
    "Town Hall (East)",
]
SMALL = {"line": ("Docks; Market; Опера; Zoo", False), "ring": ("Docks; Market; Опера; Zoo; Mill", True)}
SMALL["awkward"] = ("; ".join(AWKWARD), False)


@pytest.fixture(autouse=True)
def small_maps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, (route, is_ring) in SMALL.items():
        rows = "\n".join(f'"{station}",{at % 2 / 100},{at / 100}' for at, station in enumerate(route.split("; ")))
        text = f"format = 1\ntitle = 'Toytown'\ngoal = 'Опера'\nstations = '''\nname,lat,lon\n{rows}\n'''\n"
        text += f"[[line]]\ncode = '1'\ncolour = '#aa0000'\n[[line.route]]\nstations = '{route}'\n"
        Path(f"{name}.toml").write_text(text + f"ring = {str(is_ring).lower()}\n", encoding="utf-8")


def new_game(city, *directives, variants=()):
    return nomic.new_game(["A", "B"], variants, map=file_of(city), folder=".", directives=directives)


def file_of(city):
    return f"{city}.toml" if city in SMALL else city


def near_the_goal(*directives):
    return new_game("paris", "@set A at Gare du Nord (M4)", "@set B at Balard", *directives)


def test_no_code_names_a_london_station():
    """The command line's examples may, and so may `nomic.vanilla.MC`, which is also the game's own name."""
    london = "|".join(re.escape(station.name) for station in bundled_city().stations)
    named = re.compile(
        rf"(?<!North )(?<!South )(?<!East )(?<!West )(?<!Left )(?<!Right )\b(?:{london}|Thames|Heathrow)\b"
    )
    root, found = Path(nomic.__file__).parent, set()
    for path in root.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                # A river's " Bank" is no Station.
                text = re.sub(r"(?m)\bnomic \w+ .*$|^ Bank$", "", node.value)
                found |= {(path.relative_to(root).as_posix(), name) for name in named.findall(text)}
    assert found == {("vanilla/__init__.py", "Mornington Crescent")}


def test_messages_name_the_goal():
    verdict = near_the_goal().check("A : [LV+2] Chateau d'Eau")
    assert verdict.problems[0].message == "Château d'Eau is Closed."
    assert "Château d'Eau is Closed." in near_the_goal().gsd()
    assert not re.search("Mornington|MC|Circle", near_the_goal().gsd().partition("\n")[2])


@pytest.mark.parametrize("name", ["MC", "Château d'Eau", "chateau d\u2019eau"])
def test_opening_the_goal(name):
    game = near_the_goal("@set A tokens 3 Go")
    assert game.play(f"A : [Opening {name}] [LV+2] Château d'Eau").winners == ("A",)
    assert not game.check("A : [Opening Balard] Pass")


def test_a_win_and_a_remedy_are_found():
    game = near_the_goal("@set A tokens 3 Go")
    assert game.play(game.winning_play()).winners == ("A",)
    assert game.play(game.check("A : Château d'Eau").remedy).winners == ("A",)


@pytest.mark.parametrize("variants", [(), ("mornington-croissant",)])
@pytest.mark.parametrize("city", ["paris", "sydney", "awkward"])
def test_every_station_reads_as_it_is_written(city, variants):
    game = new_game(city, variants=variants)
    board, [prospect] = game.state.board, game.prospects("A")
    for station in board.stations.keys() - {board.goal}:
        name = prospect.spell(station)
        after = game.play(f"A : [Home: {name}] {name} ({board.lines_at(station)[0]})")
        assert after.state.pieces["A"].place.station == after.state.players["A"].home == station


@pytest.mark.parametrize("station", [name for name in AWKWARD if name != "Опера"])
def test_awkward_names_in_directives_and_the_gsd(station):
    towards = AWKWARD[AWKWARD.index(station) - 1] if station != AWKWARD[0] else AWKWARD[1]
    lines = [f"@set A at {station} towards {towards}", f"@set A home {station}", f"@set stack {station} ReBu"]
    game = new_game("awkward", *lines, f"@set wild {station}", f"@set A trail {station}, {towards}")
    assert game.state.pieces["A"].place.station == station
    assert nomic.loads(game.gsd(), folder=".").state == game.state


@pytest.mark.parametrize(
    ("start", "move", "end"),
    [
        ("Road to Nowhere", "[LV+2] Gran Via", "Gran Vía"),
        ("Road to Nowhere", "[LV+2] Gran Via (1) via Via Roma", "Gran Vía"),
        ("Road to Nowhere", "[LV+1] via roma (1)", "Via Roma"),
        ("Road to Nowhere", "[LV+2] Mill (1) via Arts, Crafts and Trades", "Mill (1)"),
        ("東京", "[LV+1] Norreport", "Nørreport"),
    ],
)
def test_awkward_names_in_plays(start, move, end):
    game = new_game("awkward", f"@set A at {start}", "@set B at दिल्ली").play(f"A : {move}")
    assert game.state.pieces["A"].place.station == end


def test_mail_knows_any_line_code():
    game = near_the_goal()
    finder = Finder(game.check, lambda line: False, game.players)
    [posting] = finder.postings("My move: A : Qqqq Zzzz (M7B)")
    assert (posting.text, posting.skipped) == ("A : Qqqq Zzzz (M7B)", "")
    assert not list(finder.postings("(1) is what I meant.\nAside: see (2) above"))


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("I cross the Seine", True),
        ("I cross the river", True),
        ("I am on the left bank", True),
        ("I am at a Left Bank Station", True),
        ("I am at a Right Bank Station", False),
        ("I am at odeon", True),
        ("I am at MC", False),
        ("I am at mc", False),
        ("I played [Opening Château d'Eau]", False),
    ],
)
def test_rules_speak_of_the_city(condition, holds):
    rule = f'@enact "Toll": when my Turn ends, if {condition}, I gain 7 Silver'
    game = new_game("paris", "@set A at Châtelet (M4)", "@set B at Balard", "@set A lv 3", rule).play("A : Odéon (M4)")
    assert game.state.players["A"].tokens["Si"] == (7 if holds else 0)
    assert nomic.loads(game.gsd(), folder=".").state == game.state


@pytest.mark.parametrize(
    ("city", "condition", "reason"),
    [
        ("paris", "I am in Zone 1", "no Zones"),
        ("paris", "my Zone is 2", "no Zones"),
        ("paris", "I am at a Holy Station", "no Holy Stations"),
        ("paris", "I am north of the river", "the Left Bank and the Right Bank"),
        ("sydney", "I am at a Left Bank Station", "the North Bank and the South Bank"),
        ("line", "I am at a British Rail Station", "no main-line Stations"),
        ("line", "I cross the river", "no river"),
    ],
)
def test_a_word_that_the_map_cannot_give_is_refused(city, condition, reason):
    with pytest.raises(nomic.Refusal, match=reason):
        new_game(city).direct(f'@enact "Toll": when my Turn ends, if {condition}, I gain 1 Red')


@pytest.mark.parametrize("directive", ["@set circle clockwise", "@set bridges up", "@set A loop"])
def test_what_the_map_lacks_cannot_be_set(directive):
    with pytest.raises(nomic.Refusal, match="This Map has no"):
        new_game("line").direct(directive)


def test_a_rule_may_use_such_a_word_in_a_name_of_its_own():
    game = new_game("paris", '@enact "Quest": each Player remembers a Number called Holy Grails')
    assert "Holy Grails" in game.gsd()


def test_a_recovered_rule_guards_the_goal():
    game = near_the_goal("@adopt bulkheading")
    [rule] = game.state.rules._written.values()
    assert '"Château d\'Eau"' in rule.text
    assert "Mornington" not in rule.text


@pytest.mark.parametrize("city", ["paris", "sydney", *SMALL])
def test_random_play(city):
    assert check_random_play(directives=[f"@map {file_of(city)}"], folder=".", turns=20).turns


@pytest.mark.parametrize("city", ["paris", "line", "ring"])
@pytest.mark.parametrize("bot", ["planner", "searcher"])
def test_bots_and_their_advice(city, bot):
    *_, game = islice(autoplay(new_game(city), dict.fromkeys("AB", BOTS[bot]), Random(0)), 3)
    assert game.check(hint(game, game.to_play, Random(0)))
    assert "Mornington" not in str(coach(game, game.to_play))
