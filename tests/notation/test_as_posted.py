"""However a record was typed, saved, wrapped or quoted, it gives the clean record's State or says what is wrong."""

import codecs
import re
import textwrap
import unicodedata
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import BALHAM, TWO, game, record, verdict

import nomic
from nomic.testing import check_random_play

CLEAN = """\
@game Game 10
@players Zoë, Mrs Trellis
@set Zoë at Holborn (CN) towards Chancery Lane
@set Mrs Trellis at St. Paul's (CN)
@set stack Elephant & Castle BlRe

Zoë : [LV+3] Bank (CN) [Black Token on St. Paul's]
    { Note: a café, perhaps }
Mrs Trellis : [LV-1] [Walking to Bank] Bank (NT) [Giving 2 Red Tokens to Zoë]
Zoë : [Line Change] Elephant & Castle (NT) via London Bridge [Claiming Token from Elephant & Castle]
"""
STATE = nomic.loads(CLEAN).state


def quote(text, mark="> "):
    return "".join(mark + line for line in text.splitlines(keepends=True))


def wrap(text, columns):
    """As a mail client would: at spaces, with no indentation. Directives are left alone."""
    lines = [
        [line] if line[:1] in "@#" else textwrap.wrap(line, columns, break_long_words=False)
        for line in text.splitlines()
    ]
    return "".join(f"{part}\n" for line in lines for part in line)


TYPED = {
    "lower case": lambda text: re.sub(r"(?m)^(?!@players).*", lambda line: line[0].lower(), text),
    "upper case": lambda text: re.sub(r"(?m)^(?!@players).*", lambda line: line[0].upper(), text),
    "loose spacing": lambda text: text.replace("[LV+3]", "[ lv + 3 ]").replace(" (", "  ( ").replace(")", " )"),
    "tight spacing": lambda text: text.replace(" : ", ":").replace("] ", "]").replace(" [", "[").replace(" (", "("),
    "and": lambda text: text.replace("&", "and"),
    "no apostrophes": lambda text: text.replace("'", ""),
    "curly apostrophes": lambda text: text.replace("'", "\u2019"),
    "St": lambda text: text.replace("St.", "St"),
    "Saint": lambda text: text.replace("St.", "Saint"),
    "other spellings": lambda text: text.replace("Elephant & Castle", "Elephant"),
    "Line names": lambda text: text.replace("(CN)", "(Central)").replace("(NT)", "(northern line)"),
    "colour codes": lambda text: text.replace("Black", "Bk").replace("Red", "Re"),
    "long dashes": lambda text: text.replace("-", "\u2013"),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "a title": lambda text: f"The Tenth Game\n==============\n\n{text}",
    "a title with a colon": lambda text: f"Game 10: the final\n{text}",
    "a subject line": lambda text: f"Subject: [MN] Game 10\n\n{text}",
    "wrapped": lambda text: wrap(text, 12),
    "indented": lambda text: quote(text, "    "),
    "quoted": quote,
    "quoted twice and wrapped": lambda text: quote(quote(wrap(text, 30)), ">"),
}


@pytest.mark.parametrize("form", TYPED)
def test_as_typed(form):
    played = nomic.loads(TYPED[form](CLEAN))
    assert played.state == STATE
    assert [turn.reading for turn in played.turns] == [turn.reading for turn in nomic.loads(CLEAN).turns]


SAVED = {
    "utf-8": b"",
    "utf-8-sig": b"",
    "cp1252": b"",
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
    "utf-32": b"",
}


@pytest.mark.parametrize(("encoding", "mark"), SAVED.items())
def test_as_saved(tmp_path, encoding, mark):
    (tmp_path / "game.mn").write_bytes(mark + f"{CLEAN}@ruleset house.toml".replace("\n", "\r\n").encode(encoding))
    (tmp_path / "house.toml").write_bytes(mark + '# Zoë\u2019s\r[knip]\rcost = "1 Gr"'.encode(encoding))
    assert nomic.load(tmp_path / "game.mn").state == nomic.loads(f"{CLEAN}@amend knip.cost = 1 Gr").state


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0", "é".encode() + "é".encode("cp1252"), b"\x81\x8d"])
def test_what_is_not_text_is_said_to_be_so(run, data):
    Path("game.mn").write_bytes(data)
    assert "UTF-8" in run("replay", "game.mn", "--json").json["problems"][0]["message"]


@cache
def random_game(seed):
    return check_random_play(
        [[], ["finsbury-option", "ruttsborough-58"], ["pachisi-crescent"]][seed % 3], seed=seed, turns=15
    )


@settings(max_examples=40)
@given(
    st.integers(0, 5),
    st.lists(st.sampled_from(list(TYPED)[:15]), max_size=3, unique=True),
    st.integers(10, 80),
    st.booleans(),
)
def test_random_games_retyped_and_rewrapped(seed, forms, columns, quoted):
    played = random_game(seed)
    header, _, plays = played.record().partition("Garden\n")
    for form in [form for form in forms if form != "colour codes"]:
        plays = TYPED[form](plays)
    text = f"{header}Garden\n{wrap(plays, columns)}"
    assert nomic.loads(quote(text) if quoted else text).state == played.state


def test_a_directive_that_a_mail_client_wrapped():
    text = "@amend holy.stations = Angel, Temple, Bank, Oval, Morden, Epping, Acton\nTown"
    assert nomic.loads(f"{TWO}\n{text}").state.rules["holy.stations"][-1] == "Acton Town"


def test_a_quoted_play_is_a_new_turn_unless_it_repeats_one():
    plays = "Rushton : Pass | Garden : Pass"
    assert len(game(BALHAM, plays, "> Rushton : Clapham South").turns) == 3
    assert "repeats" in verdict(BALHAM, plays, "> Rushton : Pass").problems[0].message


def test_a_problem_in_a_quoted_record_is_where_it_was_typed():
    problem = nomic.replay(quote(record(BALHAM, "Rushton : Oval"))).verdict.problems[0]
    assert (problem.line, problem.column, problem.source) == (5, 13, "> Rushton : Oval")


@pytest.mark.parametrize(
    "first", ["Rushton : Pass", "Rushton [Home: Oval] Oval", "Variants: short-game", "Ours @variants short-game"]
)
def test_a_play_or_directive_above_the_header_is_not_taken_for_a_title(first):
    assert verdict(first, TWO).outcome == "unreadable"


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "1999-09-14T10:00Z",
            "1999-09-14 11:00+01:00",
            "1999-09-14T10:00:00.000Z",
            "19990914T100000Z",
            "1999/09/14 10:00",
        ),
        *("Tue, 14 Sep 1999 11:00:00 +0100 (BST)", "14 September 1999 11:00 BST", "Sep 14, 1999 6:00 AM EDT"),
        *("14/09/1999 10:00", "9/14/99 10:00 GMT"),
    ],
)
def test_posting_times(typed):
    assert game(TWO, f"@posted {typed}").last_posted.isoformat() == "1999-09-14T10:00:00+00:00"


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("01/02/1999", "two days"),
        ("14/09/01", "two days"),
        ("Mon, 14 Sep 1999 10:00 GMT", "two days"),
        ("14 Sep 1999 10:00 IST", "not a posting time"),
        ("1999-02-30", "not a posting time"),
        ("9999-12-31T23:59Z", "between the years"),
    ],
)
def test_a_doubtful_posting_time_is_refused(typed, said):
    assert said in verdict(TWO, f"@posted {typed}").problems[0].message


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_byte_order_mark(tmp_path, encoding):
    (tmp_path / "game.mn").write_bytes(record("@players Zoë, Garden").encode(encoding))
    assert nomic.load(tmp_path / "game.mn").to_play == "Zoë"
