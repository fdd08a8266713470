"""`post` and `undo` never lose a game, and users' text stays text."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from breaches.vanilla import FREE
from support import BALHAM, TWO, record

import nomic
from nomic.cli import output

NOMIC = [sys.executable, "-m", "nomic"]
TEXT = "# Zoë's game\n\n" + record(BALHAM)


@pytest.fixture
def file(run):
    Path("game.mn").write_bytes(TEXT.encode())
    return Path("game.mn")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_post_and_undo_write_utf_8_and_keep_the_line_ends(run, file, encoding, newline):
    file.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert run("post", file, "rushton:pass\n{ Note: café }", "--posted", "1999-09-14").status == 0
    added = "@posted 1999-09-14T00:00Z\nrushton:pass\n    { Note: café }\n"
    assert file.read_bytes() == (TEXT + added).replace("\n", newline).encode()
    assert run("undo", file).out == added
    assert file.read_bytes() == TEXT.replace("\n", newline).encode()
    assert "nothing to take back" in run("undo", file).out


def test_undo_keeps_comments_and_takes_back_an_illegal_play(run, file):
    file.write_text(f"{TEXT}@posted 1999-09-14\n# hm\nRushton : Oval\n# later", encoding="utf-8")
    assert run("undo", file, "--json").json["undone"] == "@posted 1999-09-14\nRushton : Oval"
    assert file.read_text(encoding="utf-8") == f"{TEXT}# hm\n# later"


def test_undo_names_the_later_directives_that_it_keeps(run, file):
    file.write_text(f"{TEXT}Rushton : Pass\n@set mc open\n", encoding="utf-8")
    assert "@set mc open" in run("undo", file, "--play").err
    assert file.read_text(encoding="utf-8") == f"{TEXT}@set mc open\n"


def test_post_takes_no_directive(run, file):
    assert run("post", file, "-", stdin=b"@set mc open").status == 2
    assert file.read_text(encoding="utf-8") == TEXT


def test_undo_will_not_spoil_a_record(run, file):
    file.write_text(text := record("Rushton : [Home: Oval] Oval | Garden : [Home: Epping] Epping"), encoding="utf-8")
    assert "would not stand" in run("undo", file).out
    assert file.read_text(encoding="utf-8") == text


def test_post_stamps_the_time_only_where_it_is_needed(run, file):
    run("post", file, "Rushton : Pass")
    assert "@posted" not in file.read_text(encoding="utf-8")
    file.write_text(record(FREE), encoding="utf-8")
    assert [run("post", file, "Garden : Pass").status for _ in range(2)] == [0, 1]
    assert file.read_text(encoding="utf-8").count("@posted") == 1


def test_of_racing_posts_exactly_one_lands(file):
    racers = [
        subprocess.Popen([*NOMIC, "post", file, f"Rushton : Pass {{ {n} }}"], stdout=subprocess.DEVNULL)
        for n in range(6)
    ]
    statuses = [racer.wait() for racer in racers]
    assert sorted(statuses) == [0, 1, 1, 1, 1, 1]
    assert file.read_text(encoding="utf-8") == f"{TEXT}Rushton : Pass {{ {statuses.index(0)} }}\n"


def test_a_full_disk_leaves_the_old_record(run, file, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    done = run("post", file, "Rushton : Pass", "--json")
    assert (done.status, "No space left" in done.out, file.read_bytes()) == (2, True, TEXT.encode())
    assert run("new", "other.mn", "A", "B").status == 2
    assert [path.name for path in Path().iterdir() if path.suffix != ".lock"] == ["game.mn"]


def test_a_kill_while_writing_leaves_the_old_record_and_no_lock(run, file):
    killed = (
        "import os, nomic.cli; os.fsync = lambda _: os._exit(9); nomic.cli.main(['post', 'game.mn', 'Rushton : Pass'])"
    )
    assert subprocess.run([sys.executable, "-c", killed], check=False).returncode == 9
    assert file.read_bytes() == TEXT.encode()
    assert run("post", file, "Rushton : Pass").status == 0


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and modes")
def test_post_follows_a_link_and_keeps_the_mode(run, file):
    file.chmod(0o640)
    Path("link.mn").symlink_to(file)
    run("post", "link.mn", "Rushton : Pass")
    assert (Path("link.mn").is_symlink(), file.stat().st_mode & 0o777, len(nomic.load(file).turns)) == (True, 0o640, 1)


@pytest.mark.parametrize("gap", ["\n", "\r", "\r\n", "\n\n", "\n> ", "\u2028", "\x0b", "\x85"])
@pytest.mark.parametrize("extra", ["@set mc open", "Garden : Pass"])
def test_a_posted_play_adds_nothing_else(run, file, gap, extra):
    assert run("post", file, f"Rushton : Pass{gap}{extra}").status == 2
    assert run("post", file, f"{extra}{gap}Rushton : Pass").status == 2
    assert run("post", file, f"Rushton : Pass {{ Note: x{gap}{extra}{gap}}}").status == 0
    assert nomic.load(file).state == nomic.loads(f"{TEXT}Rushton : Pass").state


@pytest.mark.parametrize("terminal", [False, True])
def test_markup_and_escapes_are_shown(run, file, monkeypatch, terminal):
    monkeypatch.setattr(output, "on_terminal", lambda: terminal)
    note = "[bold red]x[/] :smile: \x1b]0;title\x07 \x9b2J \u202e"
    file.write_text(
        record("@variants san-francisco-1849", BALHAM, f"Rushton : Pass {{ Note: {note} }}"), encoding="utf-8"
    )
    for done in (run("replay", file), run("state", file), run("check", f"{note} : Pass"), run("undo", file)):
        assert "[bold red]x[/] :smile: \\x1b]0;title\\x07 \\x9b2J \\u202e" in done.out


def test_an_ascii_locale_and_a_closed_pipe_give_no_traceback(file):
    file.write_text(record("@players Zoë, 田中"), encoding="utf-8")
    done = subprocess.run(
        [*NOMIC, "state", file], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}, check=False
    )
    assert (done.returncode, done.stderr, "| Zoë".encode() in done.stdout) == (0, b"", True)
    with subprocess.Popen([*NOMIC, "rules"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as reader:
        reader.stdout.close()
        assert b"Traceback" not in reader.stderr.read()


@pytest.mark.parametrize("name", ["../outside.toml", "sub/../../outside.toml", "ABSOLUTE"])
def test_a_ruleset_is_read_only_beside_or_below_the_record(tmp_path, name):
    (tmp_path / "game" / "sub").mkdir(parents=True)
    for path in (tmp_path / "outside.toml", tmp_path / "game" / "sub" / "house.toml"):
        path.write_text("knip.minutes = 5", encoding="utf-8")
    name = name.replace("ABSOLUTE", str(tmp_path / "outside.toml"))
    assert (
        "not beside or below"
        in nomic.replay(record(TWO, f"@ruleset {name}"), tmp_path / "game").verdict.problems[0].message
    )
    assert nomic.loads(record(TWO, "@ruleset sub/house.toml"), tmp_path / "game").state.rules["knip.minutes"] == 5
