"""Time the import of a made-up thread, and of one ten times as long. Exits 1 if the time grows over twelvefold."""

import sys
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from nomic.mail.archives import read_mail
from nomic.mail.importing import import_anew, import_into
from nomic.speaker.door import Door
from nomic.speaker.stamps import now

START = datetime(1999, 9, 13, 9, tzinfo=UTC)
OPENING = ["Rushton : [Home: Brixton] Brixton", "Garden : [Home: Epping] Epping"]
FEW, MOST_TIMES = 300, 12


def thread(count: int) -> str:
    """An mbox in which each message has a Play of its own and quotes the one before."""
    plays = OPENING + [f"{('Rushton', 'Garden')[n % 2]} : Pass {{ Note: Turn {n + 1}. }}" for n in range(2, count)]
    messages = []
    for number, play in enumerate(plays):
        name = play.split()[0]
        quotation = f"On Monday, someone wrote:\n> {plays[number - 1]}\n" if number else ""
        messages.append(
            f"From list@example.org Mon Sep 13 09:00:00 1999\nFrom: {name} <{name.lower()}@example.org>\n"
            f"Date: {format_datetime(START + timedelta(hours=number))}\nMessage-ID: <{number}@example.org>\n"
            f"In-Reply-To: <{number - 1}@example.org>\n\nHello all,\n\n{play}\nCheers\n\n{quotation}\n"
        )
    return "".join(messages)


def seconds(count: int) -> tuple[float, float]:
    """To make the record, and then to find that the same mail has nothing new for it."""
    with TemporaryDirectory() as folder:
        (box := Path(folder, "list.mbox")).write_text(thread(count), encoding="utf-8")
        began = time.process_time()
        door, made = import_anew(read_mail(box), now())
        record = door.text()
        between = time.process_time()
        again = import_into(Door(record, None, now()), read_mail(box))
        if (made.plays, again.plays) != (count, 0):
            sys.exit(f"{count} messages gave {made.plays} Plays, and then {again.plays} more.")
        return between - began, time.process_time() - between


def main() -> int:
    seconds(10)
    few, many = (map(min, *(seconds(count) for _ in range(2))) for count in (FEW, 10 * FEW))
    worst = 0.0
    for job, short, long in zip(("import", "import --into, again"), few, many, strict=True):
        print(f"{job}: {FEW} messages {short:.2f} s, {10 * FEW} messages {long:.2f} s, {long / short:.1f} times")
        worst = max(worst, long / short)
    return int(worst > MOST_TIMES)


if __name__ == "__main__":
    sys.exit(main())
