"""Side lines, marks, free Notes and steps."""

import pickle
from datetime import UTC, datetime
from pathlib import Path

import pytest
from support import BALHAM, EXAMPLES, TWO, game, record

import nomic
from nomic.model.limits import SIDE_LINE_DEPTH

MARKS = ["!", "?", "!!", "??", "!?", "?!"]
OPENING = f"@edition 2 | {TWO} | Rushton : [Home: Oval] Oval"
BAD = "@instead | Rushton : [Home: Morden] Morden | Garden : Nowhere Much | @end"
NESTED = record(
    OPENING,
    "@instead | Rushton : [Home: Morden] Morden ! | Garden : [Home: Epping] Epping",
    "@instead | Garden : [Home: Upminster] Upminster | @resign Rushton | @end | @end",
    "@instead | { Note: or this } | Rushton : [Home: Angel] Angel | @end",
    "Garden : [Home: Brixton] Brixton",
)


def replayed(*parts, keep_going=False):
    return nomic.replay(record(*parts), keep_going=keep_going)


def saved(*parts):
    Path("g.mn").write_text(record(*parts), encoding="utf-8")
    return Path("g.mn")


def test_side_lines_change_nothing_in_the_game():
    plain, annotated = game(OPENING, "Garden : [Home: Brixton] Brixton"), nomic.loads(NESTED)
    assert (annotated.state, annotated.gsd(), annotated.record()) == (plain.state, plain.gsd(), NESTED)
    assert annotated.at_turn(1).state == plain.at_turn(1).state
    assert [each.state for each in annotated.history()] == [each.state for each in plain.history()]
    first, second = annotated.turns[0].variations
    assert [(turn.number, turn.route[-1]) for turn in (*first, *second)] == [(1, "Morden"), (2, "Epping"), (1, "Angel")]
    assert first[1].variations[0][0].route == ("Upminster",)


def test_a_walk_gives_each_step_with_the_positions_on_either_side():
    visits = {path: rest for path, *rest in nomic.replay(NESTED).walk()}
    assert list(visits) == [(0,), (0, 0, 0), (0, 0, 1), (0, 0, 1, 0, 0), (0, 0, 1, 0, 1), (0, 1, 0), (0, 1, 1), (1,)]
    for step, before, after in visits.values():
        if step.kind == "play":
            assert before.play(step.verdict.text).state == after.state == nomic.loads(after.record()).state
    step, before, after = visits[0, 0, 1, 0, 1]
    assert (step.kind, before.winners, after.winners, after.turns) == ("directive", (), ("Garden",), ())
    assert visits[0, 1, 0][2].state == visits[0,][1].state


@pytest.mark.parametrize(("keep_going", "to_play"), [(False, "Garden"), (True, "Rushton")])
def test_a_refused_step_leaves_the_position_unless_it_is_skipped(keep_going, to_play):
    *_, (_, step, before, after) = replayed(OPENING, "Garden : Nowhere Much", keep_going=keep_going).walk()
    assert (bool(step.verdict), before.to_play, after.to_play) == (False, "Garden", to_play)


def test_an_opening_note_has_the_position_that_was_set_up():
    result = replayed(BALHAM.replace("Garden |", "Garden | { Note: a puzzle } |", 1))
    [(_, step, before, after)] = result.walk()
    assert (step.verdict.notes, before.state, after.state) == (("a puzzle",), result.game.state, result.game.state)


def test_what_happened_is_a_step_and_book_keeping_is_not(run):
    file = saved(
        BALHAM,
        "@address Garden g@example.org | @posted 1999-09-14T10:00Z | @by Rushton | @message abc123 | Rushton : Pass",
        "@set Garden lv 3  # by agreement | @amend opening-mc.cost = 5 Go | @join Cryer | @resign Cryer",
        "@address Rushton r@example.org | @resign Rushton | { Note: The end. }",
    )
    data, text = run("replay", file, "--json").json, run("replay", file).out
    assert [step["kind"] for step in data["steps"]] == ["play", *["directive"] * 5, "note"]
    assert (len(data["turns"]), data["steps"][1]["reading"]) == (1, "@set Garden lv 3")
    assert "@resign Rushton\n  - Garden wins" in text
    assert "example.org" not in text + str(data)
    assert "abc123" not in text + str(data)


def test_a_bad_play_in_a_side_line_fails_replay_and_nothing_else(run):
    file = saved(OPENING, BAD)
    done = run("replay", file, "--json")
    assert (done.json["verdict"], done.json["problems"][0]["line"]) == ("unreadable", 6)
    assert [refusal["in_side_line"] for refusal in done.json["refusals"]] == [True]
    assert done.json["turns"][0]["variations"][0][1]["verdict"] == "unreadable"
    assert done.status == run("replay", file).status == run("replay", file, file).status != 0
    assert "  | Turn 2  unreadable" in run("replay", file).out
    for command in (["state"], ["state", "--turn", 1], ["moves"], ["post", "Garden : [Home: Angel] Angel"], ["undo"]):
        assert run(command[0], file, *command[1:]).status == 0
    assert run("direct", file, "@join Cryer").status == 0
    assert file.read_text(encoding="utf-8") == record(OPENING, BAD, "@join Cryer")


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (f"{OPENING} | @end", "closes no side line"),
        (f"{OPENING} | @instead | Rushton : Pass", "has no @end"),
        (f"{OPENING} | @instead | Rushton : Pass | @instead | @end", "has no @end"),
        (f"{TWO} | @instead | Rushton : Pass | @end", "no Play above it"),
        (f"{TWO} | {{ Note: never closed", "not closed"),
    ],
)
def test_a_record_whose_main_line_is_in_doubt_does_not_load(lines, said):
    with pytest.raises(nomic.Refusal, match=said):
        game(lines)


@pytest.mark.parametrize(("depth", "stands"), [(SIDE_LINE_DEPTH, True), (SIDE_LINE_DEPTH + 1, False), (2000, False)])
def test_nesting_has_a_limit(depth, stands):
    result = replayed(OPENING, *["@instead | Rushton : [Home: Angel] Angel"] * depth, *["@end"] * depth)
    assert (bool(result.verdict), bool(result.main_verdict)) == (stands, True)
    assert len(list(result.walk())) == 1 + min(depth, SIDE_LINE_DEPTH + 1)


def test_a_side_line_is_not_under_its_plays_allow():
    result = replayed(BALHAM, "@allow | Rushton : Epping | @instead | Rushton : Epping | @end")
    assert (result.main_verdict.outcome, result.verdict.outcome) == ("legal", "illegal")


def test_a_side_line_implies_no_players():
    lines = "Rushton : [Home: Oval] Oval | @instead | @join Cryer | Tim : Pass | @end | Garden : [Home: Angel] Angel"
    assert game(lines).players == ("Rushton", "Garden", "Drone")


def test_undo_keeps_side_lines_as_comments(run):
    file = saved(OPENING, BAD, "{ Note: so far }")
    assert run("undo", file).out == "Rushton : [Home: Oval] Oval\n"
    comments = [f"# {line}" for line in BAD.split(" | ")]
    assert file.read_text(encoding="utf-8") == record("@edition 2", TWO, *comments, "{ Note: so far }")
    assert run("undo", saved(OPENING, "@instead | Rushton : Pass")).status != 0


def test_a_correction_keeps_side_lines_as_comments(run):
    file = saved(OPENING, BAD)
    sent = datetime.now(UTC).strftime("%a, %d %b %Y %H:%M:%S +0000")
    head = f"From: Rushton <r@example.org>\nDate: {sent}\nMessage-ID: <1@example.org>\n"
    Path("1.eml").write_text(f"{head}\nCorrection:\nRushton : [Home: Morden] Morden\n", encoding="utf-8")
    assert run("import", "1.eml", "--into", file).status == 0
    assert "# @instead\n# Rushton : [Home: Morden] Morden\n" in file.read_text(encoding="utf-8")
    assert [(turn.route, turn.variations) for turn in nomic.load(file).turns] == [(("Morden",), ())]


@pytest.mark.parametrize("directive", ["@instead", "@end"])
def test_direct_adds_no_side_line(directive):
    with pytest.raises(nomic.Refusal, match="side line"):
        game(OPENING).direct(directive)


@pytest.mark.parametrize("mark", MARKS)
@pytest.mark.parametrize(
    "play", ["Pass{}", "Clapham South (NT){}", "Clapham South [Blocking Balham] {} {{ Note: eh? }}"]
)
@pytest.mark.parametrize("edition", [1, 2])
def test_a_mark_changes_no_verdict(mark, play, edition):
    start = game(f"@edition {edition}", BALHAM)
    plain, marked = (start.play(f"Rushton : {play.format(each)}") for each in ("", mark))
    assert (marked.state, marked.turns[0].mark, plain.turns[0].mark) == (plain.state, mark, None)
    assert nomic.loads(marked.record()).turns[0].mark == nomic.check(marked.turns[0].text).mark == mark


@pytest.mark.parametrize("play", ["Pass!!!", "Pass! [Blocking Tooting Bec]", "Pass { good! }"])
def test_other_punctuation_is_no_mark(play):
    assert game(BALHAM).play(f"Rushton : {play}").turns[0].mark is None


@pytest.mark.parametrize("name", ["trainblock", "infrastructure"])
def test_other_games_have_marks_and_side_lines(name):
    plain = nomic.load(EXAMPLES / "variants" / f"{name}.mn")
    text = plain.at_turn(0).record()
    for turn in plain.turns:
        move, brace, notes = turn.text.partition("{")
        text += f"{move.rstrip()} ?! {brace}{notes}\n@instead\n{turn.text}\n@end\n"
    result = nomic.replay(text)
    assert result.verdict
    assert result.game.state == plain.state
    assert [(turn.mark, turn.variations[0][0].reading) for turn in result.game.turns] == [
        ("?!", turn.reading) for turn in plain.turns
    ]
    assert {step.kind for step in result.steps} == {"play"}


def test_posting_keeps_a_notes_paragraphs():
    posted = game(BALHAM).play("Rushton : Pass { Note: One\nline.\n \n\n@Garden: two. }\n\n{ Note: Three. }")
    for turn in (posted.turns[0], nomic.loads(posted.record()).turns[0]):
        assert turn.notes == ("One line. @Garden: two.", "Three.")
        assert turn.paragraphs == (("One line.", "@Garden: two."), ("Three.",))


@pytest.mark.parametrize("above", ["", "A Title\n", f"{TWO}\n", f"{TWO}\n    "])
def test_a_free_note_may_open_a_game(above):
    result = nomic.replay(above + "{ Note: One.\n\nGarden: two. }\n" + record(OPENING.split(" | ")[2], "Garden : Pass"))
    assert result.steps[0].verdict.paragraphs == (("One.", "Garden: two."),)
    assert result.steps[1].verdict


def test_a_replay_can_be_pickled():
    result = nomic.replay(NESTED)
    assert pickle.loads(pickle.dumps(result)).steps == result.steps


@pytest.mark.parametrize(
    ("lines", "play"),
    [
        (f"{BALHAM} | @allow", "Rushton : Epping?"),
        (f"@variants mornington-croissant | {BALHAM}", "Rushton : Chicken Clapham South (NT)!"),
    ],
)
def test_in_edition_1_a_play_stands_as_it_did_when_its_mark_was_punctuation(lines, play):
    before = game(lines)
    so_far, after = before.so_far, before.play(play)
    state, verdict = so_far.referee.judge(so_far.state, play, so_far.envelope)
    assert (after.state, after.turns[0].reading, after.turns[0].mark) == (state, verdict.reading, play[-1])
