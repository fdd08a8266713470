from concurrent.futures import ThreadPoolExecutor

import lark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import BALHAM, TWO, game, verdict

import nomic
from nomic.model.bundled import bundled
from nomic.model.frozen_map import FrozenMap
from nomic.model.play import Action, Author, Move, Play, Spot
from nomic.model.tokens import TOKEN_NAMES, Tokens
from nomic.model.verdict import Envelope, Refusal
from nomic.notation import parsing
from nomic.notation.plays import read_play, write_play
from nomic.notation.records import Record
from nomic.referees import referee_for

NAMES = ["Rushton", "Mrs Trellis", "Zoë O'Hara", "Wild"]
STATE = nomic.new_game(NAMES).state
REFEREE = referee_for(())
VOCABULARY = REFEREE.language.actions(STATE.rules)
AWKWARD = [name for name in STATE.board.stations if any(mark in name for mark in "(,&-'")]

players = st.sampled_from(NAMES)
stations = st.sampled_from(sorted(STATE.board.stations)) | st.sampled_from(AWKWARD)
spots = stations.flatmap(
    lambda name: st.builds(Spot, st.just(name), st.sampled_from([None, *STATE.board.lines_at(name)]))
)
kinds = st.sampled_from(list(TOKEN_NAMES))
amounts = st.builds(Tokens.of, kinds, st.integers(1, 30))
possessions = st.sampled_from([STATE.rules[f"{key}.name"] for key in STATE.rules.members("possession")])
VALUES = {
    "number": st.integers(0, 99),
    "player": players,
    "pieces": st.lists(players, min_size=1, unique=True).map(tuple),
    "station": stations,
    "spot": spots,
    "line": st.sampled_from(list(STATE.board.lines)),
    "token": kinds,
    "tokens": amounts,
    "payment": kinds | st.builds(Tokens.__add__, amounts, amounts),
    "possession": possessions,
    "loot": kinds | possessions,
    "kind": st.sampled_from(["A-Z", "British Rail", "Verdant"]),
    "hhmm": st.sampled_from([100, 400, 130]),
    "attempt": st.tuples(players, st.sampled_from(["London Site-seeing", "Morden Paradox Gambit"])),
}


def actions_of(phrase):
    slots = st.fixed_dictionaries({gap.name: VALUES[gap.slot] for gap in phrase.gaps}).map(FrozenMap)
    choices = (
        st.just([])
        if phrase.of
        else st.lists(st.sampled_from(VOCABULARY.choices_of(phrase.id)).flatmap(actions_of), max_size=2)
    )
    return st.builds(Action, st.just(phrase.id), slots, choices.map(tuple))


actions = st.lists(st.sampled_from(VOCABULARY.phrases).flatmap(actions_of), max_size=3).map(tuple)
moves = st.builds(Move, spots, st.lists(stations, max_size=3).map(tuple)) | st.builds(Move, timeout=st.booleans())
notes = st.lists(st.text(st.characters(exclude_characters="{}")).map(lambda text: " ".join(text.split())), max_size=2)
plays = st.builds(Play, players.map(lambda name: Author(name, name)), actions, moves, actions, notes.map(tuple))


@settings(max_examples=300)
@given(plays)
def test_what_is_printed_reads_back(play):
    assert read_play(write_play(play, VOCABULARY), VOCABULARY, REFEREE.turn(STATE, Envelope())) == play


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from([*"[]{}:,()\n@#", "Rushton", "Pass", "Oval", " via ", "LV+", "9", " and ", "Home"])
        | st.text(max_size=3)
    )
)
def test_no_text_raises(parts):
    text = "".join(parts)
    for ruling in (game(BALHAM).check(text), game(BALHAM).check(f"Rushton : {text}"), nomic.replay(text).verdict):
        assert bool(ruling) == (ruling.outcome in ("legal", "well-formed"))


@pytest.mark.parametrize(
    ("play", "culprit", "said"),
    [
        ("Rushton : Clapham Sooth (NT)", "Clapham Sooth (NT)", "Did you mean Clapham South"),
        ("Rushten : Pass", "Rushten", "Did you mean Rushton?"),
        ("Rushton : Pass [Blocking Tooting Bek]", "Tooting Bek", "Tooting Bec"),
        ("Rushton : Pass [Shunting ...]", "[Shunting ...]", "[Shunting <player> to <station>]"),
        ("Rushton : Pass [Blocking ...]", "[Blocking ...]", "[Blocking <station>]"),
        ("Rushton : Pass [Blokcing Oval]", "[Blokcing Oval]", "[Blocking <station>]"),
        ("Rushton : Pass [Purchasing Harmonika]", "Harmonika", "Harmonica"),
        ("Rushton : [LV+1 Oval", "[", "never closed"),
        ("Rushton : Pass { Note: oops", "{", "never closed"),
        ("Rushton : Pass ]", "]", "closes nothing"),
        ("Rushton : Oval [Knip] Bank", "Bank", "one Move"),
        ("Rushton : [Knip]", "Rushton : [Knip]", "no Move"),
        ("Rushton : Edgware Road", "Edgware Road", "Edgware Road (BL) or Edgware Road (CL)"),
        ("Rushton : Oval via Stockwell, Nowhere", "Stockwell, Nowhere", '"Nowhere"'),
        ("Rushton : Pass\nGarden : Pass", ":", "one Play at a time"),
    ],
)
def test_an_unreadable_play_is_pointed_at_and_explained(play, culprit, said):
    ruling = game(BALHAM).check(play)
    problem = ruling.problems[0]
    assert (ruling.outcome, problem.rule) == ("unreadable", None)
    assert problem.source[problem.column - 1 :][: problem.width] == culprit
    assert said in f"{problem.message} {problem.hint}"


def test_a_problem_on_a_continuation_line_has_that_line():
    problem = nomic.replay(f"{TWO}\n\nRushton : [Home: Morden] Morden\n   [Blocking Oval]\n").verdict.problems[0]
    assert (problem.rule, problem.line, problem.column) == ("1.9.1", 4, 4)


def test_a_comment_is_dropped_and_a_note_kept():
    played = game(BALHAM).play("Rushton : {hm} Pass { Note: see [this]:\n\nGarden: no }")
    assert played.turns[-1].notes == ("see [this]: Garden: no",)
    assert nomic.loads(played.record()).turns[-1].notes == played.turns[-1].notes


def test_an_unclosed_bracket_does_not_spoil_the_next_play():
    audit = nomic.replay(
        "\n".join([*BALHAM.split(" | "), "Rushton : [LV+1 Oval", "Garden : [LV+1] Canons Park"]), keep_going=True
    )
    assert [turn.outcome for turn in audit.rulings] == ["unreadable", "legal"]


@pytest.mark.parametrize("name", ["Tom and Jerry", "Go To", "A[1]", "Stay Home", "rushton", "!!!", "x" * 41, "a\x1b"])
def test_a_name_that_could_be_misread_is_refused(name):
    assert verdict(f"@players Rushton, {name}").outcome == "unreadable"


def read(text):
    return read_play(text, VOCABULARY, REFEREE.turn(STATE, Envelope()))


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        *((typed, Move()) for typed in ["Pass.", "*pass*", "_P A S S_", "(Pass).", "Pass\u2026", "Pa\u00df"]),
        *((typed, Move(timeout=True)) for typed in ["Time out", "time\u2013out!", "Time\n  Out"]),
        *((typed, Move(Spot("Oval", "NT"))) for typed in ["Oval (NT).", "Oval(NT)", "Oval\n ( Northern )"]),
        ("Kensington (Olympia)", Move(Spot("Kensington (Olympia)"))),
        ("Kensington (Olympia) (DS)", Move(Spot("Kensington (Olympia)", "DS"))),
        ("Oval(NT)VIA Bank, Elephant and\n Castle", Move(Spot("Oval", "NT"), ("Bank", "Elephant & Castle"))),
        ("Oval (via Bank)", Move(Spot("Oval"), ("Bank",))),
    ],
)
def test_the_spellings_of_a_move(typed, move):
    text = f"Rushton : [LV+1] {typed} [Knip]"
    found = read(text).move
    assert (found, text[slice(*found.span)]) == (move, typed)


@pytest.mark.parametrize(
    "typed", ["(Pass)", "Pass &", "Pass\u0301", "Passage", "Pass via Bank", "via Bank", "Oval via"]
)
def test_what_is_nearly_a_move_is_looked_for_on_the_map(typed):
    with pytest.raises(Refusal, match="No Station is called"):
        read(f"Rushton : {typed}")


def test_a_note_keeps_its_punctuation():
    assert read("Rushton : Pass { NOTE : it\u2019s \u2014 so } {\u200bNote: no}").notes == ("it\u2019s \u2014 so",)


def test_lark_parses_each_play_once(monkeypatch):
    position, seen, parse = game(BALHAM), [], lark.Lark.parse
    monkeypatch.setattr(lark.Lark, "parse", lambda self, text: seen.append(text) or parse(self, text))
    text = "Rushton : Clapham South (NT) { Note: off we go }"
    assert position.check(text)
    assert position.check(text)
    assert seen == [text, text]


def test_what_the_grammar_ignores_is_ignored(monkeypatch, tmp_path):
    text = "<a> Rushton : <b> [LV+1] <c> Oval (NT) via <d> Bank [Knip] <e>"
    with pytest.raises(parsing.Misshapen):
        read(text)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("nomic.notation.grammars.bundled", lambda *name: bundled(*name) + "%ignore /<[^>]*>/\n")
    monkeypatch.setattr(parsing, "_parser", parsing._parser.__wrapped__)
    assert read(text) == read("Rushton : [LV+1] Oval (NT) via Bank [Knip]")


@pytest.mark.parametrize("rest", ["[{" * 10_000, "]", "Oval [Knip] Bank", "[Knip]" * 101, "x" * 2001], ids=len)
def test_a_play_that_no_variant_could_read_is_misshapen(rest):
    with pytest.raises(parsing.Misshapen):
        read(f"Rushton : {rest}")


def test_threads_may_share_the_parser():
    texts = [f"P{n} : {'[Knip] ' * n}Oval (NT) via Bank {{ Note: {n} }}" for n in range(100)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(parsing.parse_play, texts)) == [parsing.parse_play(text) for text in texts]


@pytest.mark.parametrize(("openers", "closer", "entries"), [("[{[[", "}", 1), ("{[{[", "]", 1), ("[[{", "]", 2)])
def test_only_an_opener_that_is_closed_carries_a_play_over_a_line(openers, closer, entries):
    assert len(list(Record(f"A : {openers}\nB : {closer}").entries())) == entries
