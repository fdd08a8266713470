"""The GSD in its forms, with awkward names and text, and as mail leaves it."""

import re
from pathlib import Path

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support import BALHAM, EXAMPLES, ROOT, game

import nomic
from nomic.records.gsd import END, HEADING
from nomic.views.text import width

FORMS = ("plain", "bbcode", "markdown")
NEW = nomic.load(EXAMPLES / "first-game.mn").at_turn(12)
OLD = NEW.at_turn(11)
TIMED = game(f"{BALHAM} | @posted 1999-09-13T10:00Z | Rushton : Pass")
RECORDS = sorted((ROOT / "tests" / "edition-1").glob("*.mn"))
URL = "https://example.org/" + "a-long/path?x=1&" * 12


def quoted(text, mark="> "):
    return "".join(f"{mark}{line}".rstrip() + "\n" for line in text.splitlines())


MANGLINGS = {
    "none": str,
    "bars": lambda text: quoted(text, "| "),
    "initials": lambda text: quoted(quoted(text, " GS> "), " WR> "),
    "mixed": lambda text: quoted(quoted(text, "| ")),
    "hard spaces": lambda text: quoted(text).replace(" ", "\u00a0"),
    "doubled": lambda text: quoted(text.replace("\n", "\n\n")),
    "collapsed": lambda text: re.sub(r"(?m)^ ", "", re.sub(" +", " ", text)),
    "signed": lambda text: "-----BEGIN PGP SIGNED MESSAGE-----\n\n" + re.sub(r"(?m)^-", "- -", text),
    "tags": lambda text: f"Bother :-{{\n[code]{text.rstrip()}[/code]\nOh well :-}}",
}
NAMES = "Stack Players Please A>B Turn Turns Time Winners Wild MC Position Home Last Play Deadline <b> `x` * 7 7. \\ 駅"
WORDS = [*NAMES.split(), HEADING, END, URL, "LV>3", "[/code]", "[CODE]", "[\\/code]", "```", "|", "-" * 19, "--"]
WORDS += ["Deadline:", "Turns played: 99", "</pre>", "x" * 72, "x" * 60 + "\\", "駅" * 50, "x" * 70 + "@y", "x>" * 50]
names = st.lists(st.sampled_from(NAMES.split()), min_size=1, max_size=2).map(" ".join)
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(names, texts, texts, st.sampled_from(FORMS), st.sampled_from(list(MANGLINGS)))
@example("Stack", URL, "LV>3", "plain", "none")
@example("Players Please", "LV>3 " * 40, END, "bbcode", "initials")
@example("A>B", "[/code]", HEADING, "markdown", "collapsed")
def test_awkward_names_and_text_read_back(name, rule, note, form, mangling):
    try:
        played = nomic.new_game([name, "Garden"], ["san-francisco-1849"], title=name)
        played = played.direct(f"@amend rule.1.8.text = {rule}").direct("@posted 1999-09-13")
    except nomic.Refusal:
        assume(False)
    played = played.play(f"{name} : [Home: Brixton] Brixton [Token Running] {{ Note: {note} }}")
    played = played.play("Garden : [Home: Epping] Epping").direct("@posted 1999-09-14")
    played = played.play(f"{name} : [LV+1] Stockwell")
    again = nomic.loads(MANGLINGS[mangling](played.gsd(form=form)))
    assert (again.state, again.title) == (played.state, played.title)
    assert again.gsd().split() == played.gsd().split()
    assert max(map(width, played.gsd().replace("[\\", "[").splitlines())) <= 76


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.stem)
def test_every_game_has_every_form(record):
    played = nomic.load(record)
    for form, mangling in zip(FORMS * 3, MANGLINGS.values(), strict=True):
        assert nomic.loads(mangling(played.gsd(form=form))).state == played.state
    short = played.gsd(short=True)
    assert len(short.splitlines()) <= (40 if record.stem == "infrastructure" else 23)
    assert max(map(width, short.splitlines())) <= 80
    assert all("".join(event.text.split()) in "".join(short.split()) for event in played.turns[-1].events)
    assert "does not read back" in nomic.replay(short).verdict.problems[0].message


def test_a_long_word_as_the_last_release_cut_it_is_joined():
    played = game(BALHAM).direct(f"@amend rule.1.8.text = {URL}")
    pieces = "".join(f"    {URL[at : at + 72]}\n" for at in range(0, len(URL), 72))
    earlier, changes = re.subn(r"(?<=@amend rule.1.8.text =)[^@]*", f"\n{pieces}", played.gsd())
    assert (changes, nomic.loads(earlier).state) == (1, played.state)


def test_a_note_cannot_leave_its_block():
    played = nomic.new_game(["Rushton", "Garden"], ["san-francisco-1849"])
    played = played.play("Rushton : [Home: Epping] Epping { Note: [/code] [/CODE] [code] ```` | <script> }")
    assert re.findall(r"(?i)\[/?code\]", played.gsd(form="bbcode")) == ["[code]", "[/code]"]
    (block,) = MarkdownIt().parse(played.gsd(form="markdown"))
    assert (block.type, block.content) == ("fence", played.gsd())


def test_notes_outlast_a_new_record(run):
    played = nomic.new_game(["Rushton", "Garden"], ["san-francisco-1849"])
    Path("gsd.txt").write_text(played.play("Rushton : [Home: Epping] Epping { Note: Gold! }").gsd())
    run("new", "on.mn", "--from", "gsd.txt")
    run("post", "on.mn", "Garden : [Home: Morden] Morden")
    assert "Epping\n    { Note: Gold! }\n2. Garden" in run("state", "on.mn").out


def test_the_deadline_is_given_and_checked_but_may_be_missing():
    line = "Deadline: 1999-09-14T22:00Z (Tue)\n"
    assert line in TIMED.gsd()
    assert line in TIMED.gsd(short=True)
    assert "Deadline" not in NEW.gsd()
    assert nomic.loads(TIMED.gsd().replace(line, "")).deadline == TIMED.deadline
    assert "disagrees" in nomic.replay(TIMED.gsd().replace("T22:00", "T23:00")).verdict.problems[0].message


OUTLOOK = "\n-----Original Message-----\nFrom: Garden\n\n"


@pytest.mark.parametrize(
    "text",
    [
        NEW.gsd() + OUTLOOK + OLD.gsd(),
        NEW.gsd() + "\nVon: Garden <garden@example.org>\n\n" + OLD.gsd()[:300],
        f"> {HEADING}\n> [snip]\n\n{NEW.gsd()}{quoted(OLD.gsd())}",
        f"{quoted(OLD.gsd())}\nHere it is: {NEW.gsd()}",
        NEW.gsd(short=True) + quoted(NEW.gsd()),
        NEW.gsd() + quoted(OLD.gsd(), "| "),
    ],
    ids=range(6),
)
def test_the_newest_is_read(text):
    assert nomic.loads(text).state == NEW.state


@pytest.mark.parametrize("older", [quoted(OLD.gsd()), OUTLOOK + OLD.gsd()], ids=["quoted", "below"])
@pytest.mark.parametrize(
    "newer",
    [
        NEW.gsd()[:300] + "\n",
        NEW.gsd()[-300:],
        f"{HEADING}\n[snip]\n",
        f"[snip]\n{END}\n",
        NEW.gsd().replace(HEADING, "The state"),
        " ".join(NEW.gsd().split()) + "\n",
        NEW.gsd(short=True),
        quoted(NEW.gsd(), "> > "),
    ],
    ids=range(8),
)
def test_an_older_gsd_is_not_read_when_a_newer_shows(newer, older):
    assert re.search("newer|cut short", nomic.replay(newer + older).verdict.problems[0].message)


def test_the_command_gives_each_form(run):
    Path("game.mn").write_text(NEW.record())
    for form in FORMS:
        assert run("state", "game.mn", "--format", form).out == NEW.gsd(form=form)
        assert run("state", "game.mn", "--format", form, "--short").out == NEW.gsd(form=form, short=True)
    assert run("state", "game.mn", "--short", "--json").status == 2
