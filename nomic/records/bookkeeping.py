"""The directives that are the record's own affair, whatever the game. Each gives the game so far after it."""

import re
import unicodedata
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal
from urllib.parse import unquote

from attrs import evolve

from nomic.crescent.referee import Crescent
from nomic.directives import for_example
from nomic.engine.editions import LATEST_EDITION
from nomic.model import limits
from nomic.model.buzz import Buzz
from nomic.model.lounge import Lounge
from nomic.model.names import fold_space, plain_marks, quoted
from nomic.model.state import State, with_slice
from nomic.model.verdict import unreadable
from nomic.notation.dates import read_moment
from nomic.notation.records import directive_entry
from nomic.records.dice import read_kept, read_rolls
from nomic.records.house_rule_files import under_house_rules
from nomic.records.map_files import city_named, city_of
from nomic.referees import referee_for

if TYPE_CHECKING:
    from nomic.records.game_so_far import GameSoFar

# What came of a message: all of it was taken, some of it, or none.
Fate = Literal["", "in part", "refused"]
_ADDRESS = re.compile(r"[\w!#$%&'*+/=?^`{|}~.][\w!#$%&'*+/=?^`{|}~.-]*@[\w.-]+")


def read_edition(value: str, current: int) -> int:
    if not re.fullmatch("[1-9][0-9]{0,8}", value):
        raise unreadable(f"{quoted(value)} is not an edition.", f"Write @edition {LATEST_EDITION}.")
    if int(value) > LATEST_EDITION:
        message = f"This record is of edition {value}, and this referee reads up to edition {LATEST_EDITION}."
        raise unreadable(message, "Upgrade mornington-nomic.")
    if int(value) < current:
        raise unreadable(f"This record is already of edition {current}.", "A game can move up, but not back.")
    return int(value)


def read_mark(value: str) -> tuple[str, Fate]:
    """What follows `@message`."""
    mark, _, fate = value.partition(" ")
    fates: tuple[Fate, ...] = ("", "in part", "refused")
    if not re.fullmatch("[0-9A-Za-z]{1,128}", mark) or fate not in fates:
        raise unreadable("@message takes the mark of one message: letters and digits alone.")
    return mark, fates[fates.index(fate)]


def read_address(typed: str) -> str:
    """In lower case and NFC, or empty if it is not one."""
    address = unicodedata.normalize("NFC", plain_marks(typed)).removeprefix("<").removesuffix(">").lower()
    return address if len(address) <= 254 and _ADDRESS.fullmatch(address) else ""


def _edition(so_far: "GameSoFar", value: str) -> "GameSoFar":
    """A game moves up from this line on. Its own changes are laid over the new edition's rules."""
    edition, state, referee = read_edition(value, so_far.edition), so_far.state, so_far.referee
    if edition == so_far.edition or not isinstance(referee, Crescent):
        return evolve(so_far, edition=edition)
    fresh = referee_for(so_far.variants, edition, city=city_of(state)).rules
    trial = evolve(so_far, edition=edition, state=evolve(state, rules=fresh))
    for line in referee.house_rules(state):
        trial = trial.after_directive(directive_entry(line))
    return evolve(so_far, edition=edition, state=evolve(state, rules=trial.state.rules))


def _variants(so_far: "GameSoFar", value: str) -> "GameSoFar":
    """They were read with the header."""
    return so_far


def _map(so_far: "GameSoFar", value: str) -> "GameSoFar":
    """It was read with the header, unless it is being added too late for that."""
    if not isinstance(so_far.state, State) or city_named(value, so_far.folder) != so_far.state.board.city:
        raise unreadable("A game has one Map, which is chosen as it starts.", "Start another with --map.")
    return so_far


def _game(so_far: "GameSoFar", value: str) -> "GameSoFar":
    if len(value) > 200 or max(map(len, value.split())) > 60 or re.search(r"(?:^| )[@>#](?![0-9])", value):
        raise unreadable("A title may have 200 letters, 60 in a word, and no word that starts with @, # or >.")
    return evolve(so_far, title=value)


def _lounge(so_far: "GameSoFar", value: str) -> "GameSoFar":
    state = so_far.state
    if (
        value
        or city_of(state)
        or so_far.variants
        or so_far.edition < 3
        or state.players
        or state.rules != so_far.referee.rules
    ):
        raise unreadable("@lounge stands alone, at the top of a record of edition 3 with no Variants or Map.")
    return evolve(so_far, state=evolve(state, slices=with_slice(state.slices, Lounge(is_open=True))))


def _lounge_game(so_far: "GameSoFar", value: str) -> "GameSoFar":
    """Only the Lounge reads it, so a game replays the same anywhere."""
    if not re.fullmatch(r"[\w-]+\.mn(?: [0-9]{1,9} \w+(?: gives)?)?", value):
        raise unreadable("This needs the name of the game's file.", for_example("lounge-game"))
    return so_far


def _turns(so_far: "GameSoFar", value: str) -> "GameSoFar":
    if not re.fullmatch("[0-9]{1,9}", value):
        raise unreadable(f"{quoted(value)} is not a number of Turns.")
    if so_far.played:
        raise unreadable("@turns comes once, before the first Play.")
    return evolve(so_far, played=int(value))


def _posted(so_far: "GameSoFar", value: str) -> "GameSoFar":
    moment = read_moment(value)
    return evolve(so_far, envelope=evolve(so_far.envelope, posted=moment), last_posted=moment, posted_is_old=False)


def _last_posted(so_far: "GameSoFar", value: str) -> "GameSoFar":
    return evolve(so_far, last_posted=read_moment(value))


def _pending_buzz(so_far: "GameSoFar", value: str) -> "GameSoFar":
    found = re.fullmatch("([1-9][0-9]{0,8}) ([^=]+)=(.*)", value)
    if not found or not isinstance(so_far.state, State):
        raise unreadable("@pending-buzz restores a Buzz from a GSD.", "To challenge a Turn, use @buzz.")
    who, reason = (fold_space(unquote(part)) for part in found.group(2, 3))
    return so_far.with_buzz(Buzz(who, int(found[1]), reason))


def _by(so_far: "GameSoFar", value: str) -> "GameSoFar":
    author = so_far.referee.player_named(so_far.state, plain_marks(value))
    return evolve(so_far, envelope=evolve(so_far.envelope, by=author))


def _allow(so_far: "GameSoFar", value: str) -> "GameSoFar":
    if value:
        raise unreadable("@allow stands alone, on the line above the Play.")
    return evolve(so_far, envelope=evolve(so_far.envelope, allowed=True))


def _roll(so_far: "GameSoFar", value: str) -> "GameSoFar":
    return so_far.with_rolls(read_rolls(value))


def _kept_roll(so_far: "GameSoFar", value: str) -> "GameSoFar":
    return evolve(so_far, dice=so_far.dice.keeping(*read_kept(value)))


def _amend(so_far: "GameSoFar", value: str) -> "GameSoFar":
    key, equals, figure = plain_marks(value).partition("=")
    if not equals:
        raise unreadable("This needs a figure and its value.", for_example("amend"))
    return evolve(so_far, state=so_far.referee.amend(so_far.state, key, figure))


def _ruleset(so_far: "GameSoFar", value: str) -> "GameSoFar":
    return evolve(so_far, state=under_house_rules(so_far, value))


def _address(so_far: "GameSoFar", value: str) -> "GameSoFar":
    name, _, typed = unicodedata.normalize("NFC", plain_marks(value)).rpartition(" ")
    if not name or not (address := read_address(typed)):
        raise unreadable("This needs a Player and an address.", for_example("address"))
    if len(so_far.addresses) >= limits.ADDRESSES:
        raise unreadable(f"A game may have {limits.ADDRESSES:,} addresses.")
    known = so_far.referee.player_named(so_far.state, name), address
    return so_far if known in so_far.addresses else evolve(so_far, addresses=(*so_far.addresses, known))


def _speaker(so_far: "GameSoFar", value: str) -> "GameSoFar":
    if not read_address(value):
        raise unreadable("This needs the Speaker's address.", for_example("speaker"))
    return so_far


def _wish(so_far: "GameSoFar", value: str) -> "GameSoFar":
    """`@quiet` and `@tell` bear only on mail, which reads them for itself."""
    so_far.referee.player_named(so_far.state, plain_marks(value))
    return so_far


def _message(so_far: "GameSoFar", value: str) -> "GameSoFar":
    read_mark(value)
    return so_far


CARRY_OUT: dict[str, Callable[["GameSoFar", str], "GameSoFar"]] = {
    "edition": _edition,
    "variants": _variants,
    "map": _map,
    "game": _game,
    "lounge": _lounge,
    "lounge-game": _lounge_game,
    "turns": _turns,
    "posted": _posted,
    "last-posted": _last_posted,
    "pending-buzz": _pending_buzz,
    "by": _by,
    "allow": _allow,
    "roll": _roll,
    "kept-roll": _kept_roll,
    "amend": _amend,
    "ruleset": _ruleset,
    "address": _address,
    "speaker": _speaker,
    "quiet": _wish,
    "tell": _wish,
    "message": _message,
}
