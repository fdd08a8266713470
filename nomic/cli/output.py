"""What every command shares: printing in the right form, and leaving with the right status."""

import codecs
import io
import os
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn, TextIO

import click

from nomic import Outcome, Refusal, Step, Verdict
from nomic.discovery.installed import entry_points
from nomic.model.section import Section
from nomic.records.game_so_far import refused
from nomic.views.data import answer_data, item_data
from nomic.views.plain import plain_document
from nomic.views.text import Styled, shown
from nomic.views.verdicts import verdict_lines

STATUS = {Outcome.LEGAL: 0, Outcome.WELL_FORMED: 0, Outcome.ILLEGAL: 1, Outcome.UNREADABLE: 2, Outcome.REFEREE: 3}
FAULT = 70
CANNOT_PRINT = 74
INTERRUPTED = 130
BROKEN_PIPE = 141

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
map_option = click.option("--map", default="", metavar="MAP", help="london, paris, sydney, or a Map's file.")
variant_option = click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="V",
    help="A Variant, by id or name. Repeatable.",
    shell_complete=lambda _context, _option, typed: [
        id for id in entry_points("nomic.variants") if id.startswith(typed)
    ],
)


def _as_typed(_context: click.Context, _argument: click.Parameter, words: Iterable[str]) -> tuple[str, ...]:
    """Bytes that the locale could not read are taken for UTF-8."""
    try:
        return tuple(word.encode(errors="surrogateescape").decode() for word in words)
    except UnicodeError:
        return tuple(words)


play_argument = click.argument("play", nargs=-1, required=True, callback=_as_typed)


def variant_names(variants: Iterable[str]) -> list[str]:
    return [name for given in variants for name in given.split(",")]


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    """One character for one, so that carets and tables stay in line."""
    assert isinstance(error, UnicodeEncodeError)
    bare = [unicodedata.normalize("NFKD", letter)[0] for letter in error.object[error.start : error.end]]
    return "".join(letter if letter.isascii() else "?" for letter in bare), error.end


def prepare_streams() -> None:
    """A pipe or a file gets UTF-8. A terminal that cannot show a letter gets the nearest that it can."""
    codecs.register_error("nomic-nearest", _nearest_ascii)
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode, encoding="utf-8", closefd=False))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="nomic-nearest")


def tell(*lines: str) -> None:
    """Say something on standard error. If that cannot be written, the command is none the worse."""
    try:
        for line in lines:
            click.echo(shown(line), err=True)
    except OSError:
        _silence(sys.stderr)


def _silence(stream: TextIO) -> None:
    """Nothing more can be written here, so Python must not fail in flushing it as it exits."""
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def reporting(done: str = "", failure: int | None = None) -> Iterator[None]:
    """Leave with a status that is no verdict if printing fails or is interrupted. `done` is what stands even so.

    `failure` is the status to use in place of the usual ones.
    """
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        _silence(sys.stdout)
        if isinstance(error, BrokenPipeError):
            _silence(sys.stderr)
            sys.exit(failure or BROKEN_PIPE)
        tell(f"nomic: {error.strerror or error}. {done}".strip())
        sys.exit(failure or CANNOT_PRINT)


def on_terminal() -> bool:
    return sys.stdout.isatty()


def print_lines(lines: Iterable[Styled], colours: Mapping[str, str] | None = None) -> None:
    if on_terminal():
        from nomic.views.terminal import Terminal

        Terminal(sys.stdout, colours or {}).lines(lines)
    else:
        sys.stdout.writelines(shown("".join([run for run, _ in line])) + "\n" for line in lines)


def print_record(record: str) -> None:
    """Into a pipe a record goes exactly as it is, in UTF-8. A terminal is shown it."""
    if on_terminal():
        print_lines([(line, "")] for line in record.splitlines())
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(record.encode(errors="replace"))


def say(text: str, style: str = "") -> None:
    print_lines([[(text, style)]])


def print_warnings(warnings: Iterable[str]) -> None:
    print_lines([("warning  ", "referee"), (warning, "")] for warning in warnings)


def print_document(
    sections: Iterable[Section], colours: Mapping[str, str] | None = None, rich: bool | None = None
) -> None:
    if on_terminal() if rich is None else rich:
        from nomic.views.terminal import Terminal

        Terminal(sys.stdout, colours or {}).document(sections)
    else:
        sys.stdout.write(plain_document(sections))


def print_json(data: Mapping[str, Any]) -> None:
    """One key to a line, and one Turn to a line, so that a long game is never all in memory as text."""
    import json

    for index, (key, value) in enumerate(data.items()):
        sys.stdout.write(f"{',' if index else '{'}\n  {json.dumps(key)}: ")
        if isinstance(value, list) and value and isinstance(value[0], Verdict | Step | dict):
            for place, item in enumerate(value):
                sys.stdout.write(f"{',' if place else '['}\n    {json.dumps(item, default=item_data)}")
            sys.stdout.write("\n  ]")
        else:
            sys.stdout.write(json.dumps(value))
    sys.stdout.write("\n}\n")


def leave(verdict: Verdict) -> NoReturn:
    sys.exit(STATUS[verdict.outcome])


def refuse(refusal: Refusal, as_json: bool, source: str = "", state: dict[str, Any] | None = None) -> NoReturn:
    verdict = refused(refusal)
    if as_json:
        print_json(answer_data(verdict, (), state))
    else:
        print_lines(verdict_lines(verdict, source))
    leave(verdict)
