"""nomic tend"""

import sys
from pathlib import Path

import click

from nomic.cli import output
from nomic.cli.answer import TRY_AGAIN, from_option, list_option, sendmail_option
from nomic.lounge.doors import door_to, sweep
from nomic.lounge.folder import lounge_of
from nomic.mail.replies import Mailbox
from nomic.mail.telling import tell
from nomic.speaker.stamps import now
from nomic.views.verdicts import verdict_lines


@click.command("tend", epilog='Example: nomic tend club --sendmail "msmtp -t" --from club@example.org')
@click.argument("file", type=click.Path(path_type=Path))
@sendmail_option
@list_option
@from_option
def command(file: Path, sendmail: str | None, list_address: str, own_address: str) -> None:
    """Count the votes that are due in a game or a Lounge, and send whatever has not yet been told.

    It is for cron, and prints nothing if there is nothing to say. The exit status is 75 if mail could not be sent.
    """
    moment = now()
    with door_to(file, moment) as door:
        if door.fault is not None:
            raise door.fault.refusal()
        door.tend()
    output.tell(*door.warnings)
    if folder := lounge_of(file):
        output.tell(*(warning for warning in sweep(folder, moment) if warning not in door.warnings))
    unsent = tell(file, sendmail, moment, Mailbox(own_address, list_address)) if sendmail else []
    output.tell(*unsent)
    output.print_lines(line for receipt in door.news for line in verdict_lines(receipt.verdict))
    if unsent:
        sys.exit(TRY_AGAIN)
