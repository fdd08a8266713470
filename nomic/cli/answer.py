"""nomic answer"""

import sys
from pathlib import Path
from typing import NoReturn

import click

from nomic.cli import output
from nomic.mail.answering import answer, answer_and_send
from nomic.mail.replies import Mailbox, is_address
from nomic.mail.sendmail import words_of
from nomic.model import limits
from nomic.model.verdict import Refusal
from nomic.speaker.stamps import now

# EX_TEMPFAIL: the mail system keeps the message, and tries again.
TRY_AGAIN = 75


def _address(_context: click.Context, _option: click.Parameter, address: str | None) -> str:
    if address and not is_address(address):
        raise click.BadParameter("give a bare address, such as game@example.org")
    return address or ""


def _command(_context: click.Context, _option: click.Parameter, command: str | None) -> str | None:
    if command is not None:
        try:
            words_of(command)
        except ValueError as error:
            raise click.BadParameter(f'{str(error).lower()}. Give the like of "sendmail -t"') from None
    return command


sendmail_option = click.option(
    "--sendmail",
    metavar="COMMAND",
    callback=_command,
    help='Send mail by giving each message to this command, such as "sendmail -t".',
)
list_option = click.option(
    "--list", "list_address", metavar="ADDRESS", callback=_address, help="Where news of the game goes."
)
from_option = click.option(
    "--from", "own_address", metavar="ADDRESS", callback=_address, help="The referee's own address."
)


@click.command("answer", epilog="Example: nomic answer game.mn --list players@example.org < message.eml")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@sendmail_option
@list_option
@from_option
def command(file: Path, sendmail: str | None, list_address: str, own_address: str) -> None:
    """Read one message on standard input, act on it, and write the reply on standard output.

    FILE is a record or a Lounge. With --sendmail it sends the reply instead, and whatever else has not yet been told.
    The exit status is 0 whatever the verdict, and 75 if the message should be delivered again later.
    """
    mailbox = Mailbox(own_address, list_address)
    try:
        if sendmail:
            output.tell(*answer_and_send(file, _delivered(), now(), mailbox, sendmail))
            return
        reply = answer(file, _delivered(), now(), mailbox)
    except (Refusal, OSError) as trouble:
        _put_off(trouble)
    with output.reporting(failure=TRY_AGAIN):
        sys.stdout.buffer.write(reply)


def _delivered() -> bytes:
    """What is over the limit is read and dropped, since a mail system takes a pipe closed early for a failure."""
    if not sys.stdin:
        return b""
    data = sys.stdin.buffer.read(limits.MAIL_BYTES)
    while sys.stdin.buffer.read(1 << 20):
        pass
    return data


def _put_off(trouble: Exception) -> NoReturn:
    output.tell(f"nomic: the message cannot be answered now: {trouble}")
    sys.exit(TRY_AGAIN)
