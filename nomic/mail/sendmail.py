"""Hand a message to the Speaker's own `sendmail -t`, or to whatever stands for it."""

import shlex
import subprocess
from tempfile import TemporaryFile

SECONDS = 20


class NotSent(Exception):
    """If it `is_stuck`, no other message would fare better just now."""

    def __init__(self, reason: str, is_stuck: bool) -> None:
        super().__init__(reason)
        self.is_stuck = is_stuck


def words_of(command: str) -> list[str]:
    """They are split as a shell would split them, but no shell runs them. Raises `ValueError` if there are none."""
    if words := shlex.split(command):
        return words
    raise ValueError("No command is given")


def hand_over(command: str, message: bytes) -> None:
    """Raises `NotSent` unless the command has taken the message."""
    try:
        # A pipe would be held open by any child that the command leaves to do the sending.
        with TemporaryFile() as said:
            done = subprocess.run(
                words_of(command), input=message, stdout=said, stderr=said, timeout=SECONDS, check=False
            )
            said.seek(0)
            complaint = " ".join(said.read(300).decode(errors="replace").split())
    except subprocess.TimeoutExpired:
        raise NotSent(f"the command took more than {SECONDS} seconds", is_stuck=True) from None
    except (OSError, ValueError) as error:
        raise NotSent(f"the command could not be run ({error})", is_stuck=True) from None
    if done.returncode:
        raise NotSent(f"the command gave status {done.returncode}. {complaint}".strip(". "), is_stuck=False)
