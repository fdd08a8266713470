"""Who has written something, and in whose name they may act."""

import re
from typing import NamedTuple

from nomic.directives import for_example
from nomic.game.authors import author_of, is_timeout, player_of, proxies
from nomic.game.game import Game
from nomic.model.names import fold_space, name_key
from nomic.model.verdict import Outcome, Problem, Refusal, unreadable
from nomic.notation.records import Entry
from nomic.records.buzzing import read_buzz


class Writer(NamedTuple):
    """`names` are those whom a link or an address shows the writer to be. Players may share an address.

    The Speaker may do anything. A message that `is_passed_on` by the Speaker may also play for a Player who has no
    address, and `likely` is the one such Player whose name it bears. `is_mail` chooses the words of a refusal.
    `doubt` says why the writer is not believed to be who they seem, if they are not.
    """

    names: tuple[str, ...] = ()
    is_speaker: bool = False
    is_mail: bool = False
    is_passed_on: bool = False
    likely: str = ""
    doubt: str = ""

    @property
    def senders(self) -> tuple[str, ...]:
        """Who it is, or else probably is."""
        if self.names or not self.likely:
            return self.names
        return (self.likely,)


SPEAKER = Writer(is_speaker=True)


class Barred(Refusal):
    """This writer may not do that, whatever the rules would say of it."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(Outcome.REFEREE, Problem(message, hint))


def speaker_for(by: str | None) -> Writer:
    """The Speaker, who may say who wrote a Play for its Player."""
    return Writer((by,), is_speaker=True) if by else SPEAKER


def mail_writer(game: Game, address: str, name: str, is_passed_on: bool) -> Writer:
    """The writer of a message with this address and display name on its From line."""
    addresses = game.addresses
    names = tuple(player for player in addresses if address in addresses[player])
    words = {name_key(word) for word in (name, *name.split(), address.partition("@")[0])}
    named = [player for player in game.players if name_key(player) in words and len(player) > 1]
    likely = named[0] if is_passed_on and len(named) == 1 and named[0] not in addresses else ""
    return Writer(names, is_mail=True, is_passed_on=is_passed_on, likely=likely)


def _check_genuine(writer: Writer) -> None:
    if writer.doubt:
        raise Barred(writer.doubt, "If you did write it, send it straight from your own address, or tell the Speaker.")


def _not_theirs(writer: Writer, player: str) -> Barred:
    if not writer.is_mail:
        return Barred(f"{writer.names[0]} may not play for {player}.")
    return Barred(f"This did not come from an address of {player}.", f"The Speaker can add an @address for {player}.")


def written_for(game: Game, writer: Writer, play: str) -> str:
    """The name for a Play's `@by`, or nothing if it needs none. Raises `Barred` if this writer may not make it."""
    if writer.is_speaker:
        return writer.names[0] if writer.names else ""
    _check_genuine(writer)
    addresses, player = game.addresses, player_of(game, play)
    sender = writer.senders[0] if writer.senders else ""
    if player in writer.senders:
        return ""
    if sender and is_timeout(play):
        return sender
    if writer.is_passed_on and not addresses:
        return ""
    label = re.search(r"\((.*)\)", author_of(play))
    for name in addresses:
        if label and name_key(name) == name_key(label[1]) and name not in writer.senders:
            raise _not_theirs(writer, name)
    others = proxies(game, player)
    # In a game of two sides, those who write are not its Players, and the rules say who may move for which.
    if sender in others or (sender and sender not in game.players):
        return sender
    if writer.names and player not in game.players:
        # The name is nobody's, which the rules will say better.
        return ""
    if not writer.is_passed_on or player in addresses or writer.names:
        raise _not_theirs(writer, player)
    allowed = [name for name in others if game.direct(f"@by {name}").check(play, explain=False)]
    if allowed and all(name in addresses for name in allowed) and not is_timeout(play):
        raise Barred(f"This did not come from the address of anyone who may play for {player}.")
    return ""


def giver_of(directive: Entry) -> str:
    """The name, as it was typed, in which one of the Players' own directives is given."""
    from nomic.assembly.wording import read_ballot, read_revision, read_withdrawal, read_wording

    if directive.name == "vote":
        return read_ballot(directive).voter
    if directive.name == "buzz":
        return read_buzz(directive.value).who
    if directive.name == "withdraw":
        return read_withdrawal(directive)[0]
    if directive.name == "revise":
        return read_revision(directive)[0].author
    if directive.name == "away":
        return _absentee(directive)
    return read_wording(directive).author if directive.declared.is_prose else directive.value


def _absentee(directive: Entry) -> str:
    found = re.fullmatch(r"(?i)(.+) until .+", fold_space(directive.value))
    if not found:
        raise unreadable("This needs a Player, and the day on which they will be back.", for_example("away"))
    return found[1]


def name_for(writer: Writer, typed: str) -> str:
    """The name in which this writer gives a directive. They may leave it out. Raises `Barred` if it is not theirs."""
    _check_genuine(writer)
    if not writer.names:
        raise Barred("This did not come from a Player's known address.", "The Speaker gives those with @address.")
    names = [name for name in writer.names if not typed or name_key(name) == name_key(typed)]
    if not names:
        raise Barred(f"This is not in the name of {writer.names[0]}, who sent it.")
    if len(names) > 1:
        raise Barred("Players share that address, so this must name one of them.")
    return names[0]
