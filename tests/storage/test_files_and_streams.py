"""Records shared between users, what is never written, and statuses that are not verdicts."""

import errno
import io
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import filelock
import pytest
from support import BALHAM, record

import nomic
from nomic.cli import inputs, output
from nomic.game.record_file import changing
from nomic.model import limits
from nomic.storage import files
from nomic.storage.files import StorageFailure, create_file, locked

NOMIC = [sys.executable, "-m", "nomic"]
TEXT = "# café\n" + record(BALHAM)
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX files and streams")


@pytest.fixture
def file(run):
    Path("game.mn").write_bytes(TEXT.encode())
    return Path("game.mn")


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_pipe_gets_utf_8_and_a_terminal_the_nearest_letter(monkeypatch, encoding):
    for terminal, expected in (False, "Łukasz Dvořak".encode()), (True, b"?ukasz Dvorak"):
        stream = io.TextIOWrapper(io.BytesIO(), encoding)
        stream.isatty = lambda terminal=terminal: terminal
        monkeypatch.setattr(sys, "stdout", stream)
        output.prepare_streams()
        print("Łukasz Dvořak", end="", flush=True)
        assert stream.buffer.getvalue() == expected


@pytest.mark.parametrize("note", ["“AMANHÃ”", "Â£", "â€™", "田", "→", "✓", "🎉", "╔══╗"])
def test_any_note_reads_back_as_it_was_posted(run, file, note):
    file.write_bytes(record(BALHAM).encode())
    assert run("post", file, f"Rushton : Pass {{ Note: {note} }}").status == 0
    assert nomic.load(file).turns[-1].text == f"Rushton : Pass {{ Note: {note} }}"


def test_ascii_needs_no_detector_of_encodings():
    script = "import sys; from nomic.storage.files import decode; decode(b'A : Pass', ''); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "charset_normalizer" not in modules


def test_no_writer_passes_the_limits(run, file, monkeypatch):
    monkeypatch.setattr(limits, "ENTRIES", sum(line.startswith("@") for line in TEXT.splitlines()) + 1)
    assert [run("post", file, f"{name} : Pass").status for name in ("Rushton", "Garden")] == [0, 2]
    assert "would have more" in run("play", file, stdin=b"Pass\n").out
    assert len(nomic.load(file).turns) == 1
    monkeypatch.setattr(limits, "RECORD_BYTES", 10)
    with pytest.raises(nomic.Refusal, match="larger than"):
        create_file(Path("other.mn"), TEXT)
    assert not Path("other.mn").exists()


def test_a_zero_byte_is_named(run, file):
    file.write_bytes(TEXT.replace("\n", "\n\0", 1).encode())
    assert "line 2 holds a zero byte" in run("state", file).out


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="needs to act as other users")
def test_two_users_of_a_group_can_both_write():
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "game.mn")).write_text(TEXT, encoding="utf-8")
        for each, mode in (path.parent, 0o770), (path, 0o660):
            os.chown(each, 61001, 61000)
            each.chmod(mode)
        # The other users may not be able to read this Python's files, so the libraries are imported first.
        script = (
            "import os, sys, pathlib, charset_normalizer, filelock\n"
            "from nomic.game.record_file import changing\n"
            "user = int(sys.argv[2]); os.setgroups([61000]); os.setgid(user); os.setuid(user); os.umask(0o077)\n"
            "with changing(pathlib.Path(sys.argv[1])) as record: record.save(f'{record.text}# {user}\\n')"
        )
        for user in "61001", "61002", "0":
            subprocess.run([sys.executable, "-c", script, path, user], check=True)
        status = path.stat()
        assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (61002, 61000, 0o660)
        assert path.read_text(encoding="utf-8") == f"{TEXT}# 61001\n# 61002\n# 0\n"


@posix
def test_the_lock_is_as_open_as_the_record(file):
    file.chmod(0o660)
    with locked(file):
        assert Path(".game.mn.lock").stat().st_mode & 0o777 == 0o660


@pytest.mark.parametrize("arguments", [("post", "game.mn", "Garden : Pass"), ("undo", "game.mn"), ("play", "game.mn")])
def test_a_hard_link_that_is_left_behind_is_mentioned(run, file, arguments):
    assert run("post", file, "Rushton : Pass").err == ""
    os.link(file, "other.mn")
    done = run(*arguments, stdin=b"Pass\n")
    assert (done.status, "1 other hard link" in done.err) == (0, True)


def test_the_next_write_tidies_its_own_stale_drafts(run, file):
    kept = [".game.mn.notes.tmp", ".other.mn.7-0123abcd.tmp", ".new.mn.8-0123abcd.tmp"]
    for name in *kept, ".game.mn.7-0123abcd.tmp", ".new.mn.7-0123abcd.tmp":
        Path(name).touch()
    os.utime(".new.mn.7-0123abcd.tmp", (0, 0))
    run("post", file, "Rushton : Pass")
    run("new", "new.mn", "A", "B")
    assert {path.name for path in Path().glob(".*.tmp")} == set(kept)


@pytest.mark.parametrize(("denials", "status"), [(2, 0), (99, 2)])
def test_a_brief_denial_is_retried(run, file, monkeypatch, denials, status):
    replace, left = Path.replace, list(range(denials))

    def denied(draft, path):
        if left:
            left.pop()
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", denied)
    monkeypatch.setattr(files, "_PAUSES", (0, 0, 0))
    assert run("post", file, "Rushton : Pass").status == status
    assert len(nomic.load(file).turns) == (status == 0)


def test_a_failure_of_storage_is_told_from_bad_content(file, monkeypatch):
    def failure(path=file, text=TEXT):
        with pytest.raises(nomic.Refusal) as raised, changing(path) as changed:
            changed.save(text)
        return raised.type is StorageFailure

    assert failure(Path("missing.mn"))
    assert not failure(text="\0")
    monkeypatch.setattr(files, "_LOCK_SECONDS", 0.01)
    with locked(file), ThreadPoolExecutor() as pool:
        assert pool.submit(failure).result()
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert failure()


def test_threads_lose_nothing_even_where_a_file_lock_is_the_whole_process_s(file, monkeypatch):
    def add(number):
        with changing(file) as changed:
            changed.save(f"{changed.text}# {number}\n")

    for method in "acquire", "release":
        monkeypatch.setattr(filelock.FileLock, method, lambda *_, **__: None)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(24)))
    assert sorted(file.read_text(encoding="utf-8").removeprefix(TEXT).splitlines()) == sorted(
        f"# {number}" for number in range(24)
    )


@posix
@pytest.mark.parametrize("arguments", ["replay game.mn", "rules", "--help", "state game.mn --format rich"])
def test_a_closed_pipe_is_141(file, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*NOMIC, *arguments.split()], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_ctrl_c_is_130(run, file, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(inputs, "replay_file", interrupted)
    assert run("replay", file) == (130, "", "")


@posix
def test_closed_streams_are_no_fault(file):
    assert subprocess.run(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", *NOMIC, "state", file], check=False).returncode == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_post_that_cannot_be_reported_is_not_a_refusal(file):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            [*NOMIC, "post", file, "Rushton : Pass"], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert (done.returncode, done.stderr.count(b"\n"), b"Posted to game.mn" in done.stderr) == (74, 1, True)


def test_a_timeout_says_when_its_hours_were_not_checked(run, file):
    assert "36 hours were not checked" in run("post", file, "Rushton : Timeout").out
    assert "36 hours were not checked" in run("post", file, "Garden : Timeout", "--posted", "1999-09-13").out
    done = run("post", file, "Rushton : Timeout", "--posted", "1999-09-16")
    assert (done.status, "not checked" in done.out) == (0, False)


def test_replay_expands_a_pattern_and_passes_over_attribute_files(run, file):
    Path("b[1].mn").write_bytes(TEXT.encode())
    Path("._game.mn").write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X")
    for given in "*.mn", ".":
        done = run("replay", given, "--json")
        assert (done.status, [each["file"] for each in done.json["records"]]) == (0, ["b[1].mn", "game.mn"])
    assert [run("replay", name).status for name in ("b[1].mn", "*.none")] == [0, 2]


def test_no_plugin_replaces_one_of_our_commands(run, install):
    for name in "mine", "serve":
        source = "import click\ncommand = click.Command('x', callback=lambda: print('mine'))"
        install(name, source, "nomic.commands", ":command")
    assert [run(name).out == "mine\n" for name in ("mine", "serve")] == [True, False]


def test_a_play_typed_in_utf_8_is_read_in_an_ascii_locale(run, file):
    typed = "Rushton : Pass { Note: Łódź }".encode().decode("ascii", "surrogateescape")
    assert run("post", file, typed).status == 0
    assert nomic.load(file).turns[0].notes == ("Łódź",)
