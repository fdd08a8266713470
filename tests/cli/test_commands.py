import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import BALHAM, record

import nomic
from nomic.cli import output


@pytest.fixture
def balham(run):
    Path("game.mn").write_text(record(BALHAM), encoding="utf-8")
    return run


def test_a_bare_nomic_shows_lines_that_work(run):
    lines = re.findall(r"^  nomic (.*)", run().out, re.MULTILINE)
    assert len(lines) == 4
    for line in lines:
        assert run(*re.findall(r'(?<=")[^"]+(?=")|[^\s"]+', line)).status == 0


@pytest.mark.parametrize(
    ("play", "status", "verdict"),
    [
        ("Rushton : Clapham South", 0, "legal"),
        ("Rushton : Oval", 1, "illegal"),
        ("Rushton : Ovl", 2, "unreadable"),
        ("Rushton : Pass [Farkle]", 3, "referee"),
    ],
)
def test_the_exit_status_is_the_verdict(balham, play, status, verdict):
    done = balham("check", play, "--game", "game.mn", "--json")
    assert (done.status, done.json["verdict"]) == (status, verdict)
    assert done.json["state"]["to_play"] == ("Rushton" if status else "Garden")
    assert balham("check", *play.split(), "--game", "game.mn").out.startswith(verdict)
    assert Path("game.mn").read_text(encoding="utf-8") == record(BALHAM)


def test_check_with_no_game_says_that_the_position_was_not_checked(run):
    done = run("check", "-", stdin=b"Cryer : [LV+2] Angel (NT)\n")
    assert (done.status, done.out.split()[0]) == (0, "well-formed")
    assert "position was not checked" in done.out


@pytest.mark.parametrize(
    "play",
    [
        "Pass [LV+1]",
        "[LV+1] [LV+1] Pass",
        "Oval (VC)",
        "[Home] Bank",
        "Oval [Striling to Bank]",
        "[Home] [Eating Pigeon] Oval",
    ],
)
def test_check_with_no_game_still_holds_the_form(run, play):
    assert run("check", f"Cryer : {play}").status == 1


def test_a_refusal_has_its_rule_a_caret_and_the_facts(balham):
    assert balham("check", "Rushton : [Opening MC] Pass", "--game", "game.mn").out.splitlines()[:4] == [
        "illegal  rule 1.7.28, Opening MC (attested: 2.14.2)",
        "    Rushton : [Opening MC] Pass",
        "              ^^^^^^^^^^^^",
        "  This costs 3 Gold; Rushton has no Gold.",
    ]


@pytest.mark.parametrize(
    "command",
    [("state", "no.mn"), ("replay", "no.mn"), ("check", "A : Pass", "--game", "."), ("post", "no.mn", "A : Pass")],
)
def test_a_missing_file_is_unreadable(run, command):
    done = run(*command, "--json")
    assert (done.status, done.json["verdict"], done.json["state"]) == (2, "unreadable", None)


def test_new_then_post(run):
    assert run("new", "g.mn", "Rushton", "Mrs Trellis", "--variant", "The Short Game").status == 0
    assert run("post", "g.mn", "Rushton : [Home: Oval] Oval").status == 0
    posted = Path("g.mn").read_text(encoding="utf-8")
    assert re.sub("@(clock|posted) .*\n", "", posted) == record(
        "@edition 3 | @variants short-game | @players Rushton, Mrs Trellis | Rushton : [Home: Oval] Oval"
    )
    assert run("post", "g.mn", "Rushton : Pass").status == 1
    assert run("new", "g.mn", "A", "B").status == 2
    assert Path("g.mn").read_text(encoding="utf-8") == posted


def test_new_writes_nothing_for_a_game_that_cannot_start(run):
    assert run("new", "g.mn", "Rushton").status == 1
    assert list(Path().iterdir()) == []


def test_state_at_a_turn_before_a_fault(run):
    Path("g.mn").write_text(record(BALHAM, "Rushton : Clapham South | Garden : Oval"), encoding="utf-8")
    assert run("state", "g.mn").status == 1
    assert run("state", "g.mn", "--turn", 1, "--json").json["state"]["to_play"] == "Garden"
    assert run("state", "g.mn", "--turn", 0, "--json").json["state"]["time"] == "Mon 0900"
    assert run("state", "g.mn", "--turn", -1).status == 2


def test_the_plain_gsd_is_narrow_ascii_boxes_and_names_keep_their_letters(run):
    run("new", "g.mn", "Zoë", "田中" * 20, "N" * 40)
    table = [line for line in run("state", "g.mn").out.split("\n\n")[2].splitlines() if line[0] in "+|"]
    assert len({len(line) + line.count("田") + line.count("中") for line in table}) == 1
    assert len(table[0]) <= 80
    assert "Zoë" in table[3]


def test_a_terminal_gets_lines_in_their_colours(balham, monkeypatch):
    monkeypatch.setattr(output, "on_terminal", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "48;2;134;143;152m(JL)" in balham("state", "game.mn").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "48;2" not in balham("state", "game.mn").out


def test_keep_going_lists_every_refusal(run):
    Path("g.mn").write_text(record(BALHAM, "Rushton : Oval | Garden : Oval | Rushton : Pass"), encoding="utf-8")
    assert len(run("replay", "g.mn", "--json").json["refusals"]) == 1
    audit = run("replay", "g.mn", "--keep-going", "--json").json
    assert [turn["verdict"] for turn in audit["turns"]] == ["illegal", "illegal", "legal"]
    assert run("replay", "g.mn", "--keep-going").out.count("could still be Buzzed") == 2


def test_many_records_get_a_line_each(run):
    Path("games").mkdir()
    for name, play in (("a", "Clapham South"), ("b", "Oval"), ("c", "Pass [Farkle]")):
        Path("games", f"{name}.mn").write_text(record(BALHAM, f"Rushton : {play}"), encoding="utf-8")
    done = run("replay", "games", "missing.mn")
    assert [line.split()[0] for line in done.out.splitlines()] == ["legal", "illegal", "referee", "unreadable"]
    assert (done.status, "line 5, rule 1.5.0" in done.out) == (1, True)
    assert [each["turns"] for each in run("replay", "games", "--json").json["records"]] == [1, 0, 0]


def test_every_command_has_help_with_an_example(run):
    commands = re.findall(r"(?m)^  ([a-z]+)  ", run("--help").out)
    assert len(commands) > 12
    for command in commands:
        assert f"Example: nomic {command}" in run(command, "--help").out
    assert run("--version").out == f"mornington-nomic {nomic.__version__}\n"


@pytest.mark.parametrize(("typed", "offered"), [("nomic re", "replay"), ("nomic new --variant fi", "finsbury-option")])
def test_the_shell_can_complete_commands_and_variants(run, monkeypatch, typed, offered):
    monkeypatch.setenv("_NOMIC_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", typed)
    monkeypatch.setenv("COMP_CWORD", str(typed.count(" ")))
    assert run().out == f"plain,{offered}\n"


def test_a_plain_check_imports_nothing_heavy(tmp_path):
    (tmp_path / "game.mn").write_text(record(BALHAM), encoding="utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "nomic", "check", "Rushton : Pass", "--game", "game.mn"]
    imported = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert (
        re.findall(r"\| +(rich|rapidfuzz|jinja2|filelock|prompt_toolkit|nomic_variants|importlib.metadata)\n", imported)
        == []
    )


def test_variants_are_listed_with_their_conflicts(run):
    listed = {variant["id"]: variant for variant in run("variants", "--json").json["variants"]}
    assert "short-game" in listed["long-game"]["conflicts"]
    assert "Baker Street" in run("variants").out


def test_rules_shows_provenance_evidence_and_what_a_variant_changed(run):
    (rule,) = run("rules", "1.7.28", "--variant", "long-game", "--json").json["rules"]
    assert (rule["provenance"], rule["evidence"], rule["changed_by"]) == ("attested", "2.14.2", ["2.1.1"])
    assert (
        "opening-mc.cost = 25 Go (attested; was 3 Go before long-game)"
        in run("rules", "1.7.28", "--variant", "long-game").out
    )
    lost = {rule["rule"] for rule in run("rules", "--json").json["rules"] if rule["status"] == "lost"}
    assert lost == {"0", "1.7.62", "3", "4"}


def test_rules_finds_by_word_by_section_and_in_a_variant(run):
    assert "1.10.1 Shunting" in run("rules", "money", "belt").out
    assert [rule["rule"] for rule in run("rules", "1.10", "--json").json["rules"]] == ["1.10.0", "1.10.1"]
    assert "Gaslamps" in run("rules", "2.14.3").out
    assert "Did you mean Shunting" in run("rules", "shuntnig").out


def test_the_action_table_is_that_of_the_rules_in_force(run):
    actions = {
        row["id"]: row for row in run("rules", "--actions", "--variant", "baker-street", "--json").json["actions"]
    }
    assert (len(actions), actions["rent"]["cost"]) == (12, "4 Any")
    assert "[Blocking <station>]" in run("rules", "--actions").out


@pytest.mark.parametrize(
    ("posted", "dome", "bug"), [("1999-12-31", "suspended", "in force"), ("2000-01-02", "lost", "repealed")]
)
def test_the_y2k_bug(run, posted, dome, bug):
    Path("g.mn").write_text(
        record("@variants long-game", BALHAM, f"@posted {posted} | Rushton : Pass"), encoding="utf-8"
    )
    status = {rule["rule"]: rule["status"] for rule in run("rules", "--game", "g.mn", "--json").json["rules"]}
    assert (status["1.7.62"], status["2.1.2"]) == (dome, bug)


def test_a_misspelt_command_gets_a_suggestion(run):
    done = run("chek", "Cryer : Pass")
    assert (done.status, "Did you mean check?" in done.err) == (2, True)
